package io.actionoutbox.it.admin;

import static io.actionoutbox.it.admin.AdminIT.APP;
import static io.actionoutbox.it.admin.AdminIT.OPERATOR;
import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.it.admin.Description.Route;
import io.actionoutbox.it.harness.TestServer;
import io.actionoutbox.it.servers.ServerLog;
import io.actionoutbox.it.servers.User;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Who gets in, and what is kept of their changes. */
interface AccessCases {
  List<String> CONSOLE = List.of("outbox/", "outbox/console/main.js", "outbox/console/base.css");

  /** The answers of every route, of one that does not exist, and of the console's files. */
  static List<Reply> everyAnswer(Client client, String id) {
    List<Reply> replies = new ArrayList<>();
    Description.routes(id).forEach(route -> replies.add(client.call(route.method(), route.path())));
    replies.add(client.get("nothing"));
    replies.add(client.call("OPTIONS", "sinks"));
    CONSOLE.forEach(path -> replies.add(client.page(path)));
    return replies;
  }

  @Test
  default void everyRouteAsksAnAnonymousCallerToLogIn() {
    String id = OPERATOR.deadLetter("anonymous", "down");
    everyAnswer(Client.anonymous(APP), id).forEach(reply -> reply.isProblem(401, "outbox-admin"));
    OPERATOR.get("dead-letters/" + id).is(200);
  }

  @Test
  default void aWrongPasswordIsNoLogin() {
    // WildFly answers this itself, before any servlet.
    Client.of(APP, new User("operator", "guess", "")).page("outbox/api/sinks").is(401);
  }

  @Test
  default void aBrowserMeetsTheLoginOnItsWayToTheConsole() {
    Reply login = Client.anonymous(APP).browse("outbox").is(401);
    assertThat(login.header("WWW-Authenticate")).startsWith("Basic");
    assertThat(OPERATOR.browse("outbox/login").is(200).body()).contains("<title>Action Outbox");
  }

  @Test
  default void everyRouteRefusesAWrongRole() {
    String id = OPERATOR.deadLetter("customer", "down");
    everyAnswer(Client.of(APP, TestServer.CUSTOMER), id)
        .forEach(reply -> reply.isProblem(403, "outbox-admin"));
    OPERATOR.get("dead-letters/" + id).is(200);
  }

  @Test
  default void everyRouteLetsTheOperatorInAndIsNotCached() {
    for (Route route : Description.routes(Long.toString(Long.MAX_VALUE))) {
      Reply reply = OPERATOR.call(route.method(), route.path());
      assertThat(reply.status()).as("%s", reply).isIn(200, 400, 404);
      assertThat(reply.json().path("detail").asText()).doesNotContain("no such route");
      assertThat(reply.header("Cache-Control")).contains("no-store");
    }
  }

  @Test
  default void theConsoleComesUnderAStrictPolicy() {
    for (String path : CONSOLE) {
      Reply reply = OPERATOR.page(path).is(200);
      assertThat(reply.header("Content-Security-Policy"))
          .contains("default-src 'none'", "frame-ancestors 'none'")
          .doesNotContain("unsafe");
      assertThat(reply.header("X-Content-Type-Options")).isEqualTo("nosniff");
    }
    OPERATOR.page("outbox/console/missing.js").isProblem(404, "no such file");
    OPERATOR.page("outbox/console/Gate.class").isProblem(404, "no such file");
  }

  @Test
  default void aPageOfAnotherSiteChangesNothing() {
    String id = OPERATOR.deadLetter("cross-site", "down");
    for (Client browser :
        List.of(
            OPERATOR.with("Sec-Fetch-Site", "cross-site"),
            OPERATOR.with("Sec-Fetch-Site", "same-site"),
            OPERATOR.with("Origin", "http://127.0.0.1:1"),
            OPERATOR.with("Origin", "null"))) {
      Description.routes(id).stream()
          .filter(route -> !route.method().equals("GET"))
          .forEach(
              route -> browser.call(route.method(), route.path()).isProblem(403, "another site"));
    }
    String own = TestServer.uri("").toString().replaceFirst("/$", "");
    OPERATOR.with("Origin", own).call("DELETE", "dead-letters/" + id).is(204);
  }

  @Test
  default void aChangeIsLoggedOnOneLineWithItsOperator() {
    ServerLog log = TestServer.log().fromNow();
    OPERATOR.post("lanes/resume?sink=%s&lane=%s", Post.WEBHOOKS, "a\"\n\u2028{0}b").is(204);
    String line =
        "Operator \"operator\" resumed a lane:"
            + " {\"sink\":\"shop.order-webhook\",\"lane\":\"a\\\"\\n\\u2028{0}b\"}";
    Client.soon().untilAsserted(() -> assertThat(log.text()).contains(line));
  }
}
