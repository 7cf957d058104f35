package io.actionoutbox.it.shop;

import static io.actionoutbox.it.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.demo.Demo;
import io.actionoutbox.demo.StandIns;
import io.actionoutbox.it.servers.Server;
import io.actionoutbox.it.servers.ServerSpec;
import io.actionoutbox.it.servers.Variant;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The demo has a server and a database of its own, which no other test would see break. */
@Tag("matrix")
@Tag("not-liberty-hibernate")
class DemoIT {
  private final HttpClient http = HttpClient.newHttpClient();

  @Test
  void theShopLogsInAndSendsMailWithTheServersOwnSession() throws Exception {
    ServerSpec spec =
        Demo.server(Variant.current(), Path.of("target", Variant.current().toString(), "demo"));
    try (StandIns standIns = new StandIns()) {
      try (Server server = standIns.connect(spec).start()) {
        server.deploy(Path.of("../shop/target/shop.war"));
        URI api = server.uri().resolve("shop/api/");

        send(
            HttpRequest.newBuilder(api.resolve("customers"))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(BodyPublishers.ofString("name=Ada&email=ada%40example.org")));

        HttpRequest.Builder arrivals = HttpRequest.newBuilder(api.resolve("arrivals/outside"));
        await().untilAsserted(() -> assertThat(send(arrivals)).contains("Welcome, Ada"));
      }
    }
  }

  private String send(HttpRequest.Builder request) throws Exception {
    return http.send(request.version(HttpClient.Version.HTTP_1_1).build(), BodyHandlers.ofString())
        .body();
  }
}
