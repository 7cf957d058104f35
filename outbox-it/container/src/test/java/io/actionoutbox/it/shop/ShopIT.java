package io.actionoutbox.it.shop;

import static io.actionoutbox.it.harness.Patience.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import io.actionoutbox.OutboxAdmin;
import io.actionoutbox.it.harness.Jars;
import io.actionoutbox.it.harness.Patience;
import jakarta.inject.Inject;
import jakarta.json.Json;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonStructure;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.function.Function;
import org.awaitility.core.ConditionFactory;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.arquillian.test.api.ArquillianResource;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;

/** The shop's own WAR, used over HTTP as its page uses it. */
@ArquillianTest
class ShopIT {
  private final HttpClient http = HttpClient.newHttpClient();

  @ArquillianResource URI shop;
  @Inject OutboxAdmin admin;

  @Deployment
  static WebArchive shop() throws IOException {
    return OutsideWorld.around(
            ShrinkWrap.createFromZipFile(WebArchive.class, new File("../shop/target/shop.war")))
        .addAsLibraries(Jars.named("standardwebhooks"))
        .addClass(Patience.class)
        .addAsLibraries(Jars.assertions());
  }

  @Test
  void signingUpSendsOneMailWithTheNameAsTyped() throws Exception {
    String name = "Zoë <b>&</b> 🫖";
    commit("customers", "email=+zoe%40example.org+&name=" + URLEncoder.encode(name, UTF_8));
    commit("customers", "email=Zoe%40example.org&name=Again");

    eventually().until(() -> backlog("shop.welcome") == 0);
    assertThat(outside("mails", m -> m.getString("to") + " " + m.getString("subject")))
        .containsExactly("zoe@example.org Welcome, " + name);
  }

  @Test
  void aFailedWebhookIsRetriedBeforeTheProductsNextOrder() throws Exception {
    commit("orders", "product=teapot&quantity=1");
    commit("orders", "product=teapot&quantity=2");

    eventually()
        .untilAsserted(
            () ->
                assertThat(outside("calls", c -> c.getInt("quantity") + ":" + c.getInt("status")))
                    .as("newest first")
                    .containsExactly("2:200", "1:200", "1:503", "1:503"));
  }

  @Test
  void aBurstOfEditsLeadsToOneRecompute() throws Exception {
    // However slow the machine is, the burst then ends before the recompute starts.
    admin.pause("shop.listing");
    for (int euros = 1; euros <= 10; euros++) {
      commit("prices", "product=kettle&price=" + euros + "%2C5");
    }
    admin.resume("shop.listing");

    eventually().until(() -> backlog("shop.listing") == 0);
    assertThat(each(get("listings").asJsonArray(), l -> l.getString("text") + " " + l.get("edits")))
        .filteredOn(listing -> listing.startsWith("Kettle"))
        .containsExactly("Kettle for €10.50 10");
  }

  @Test
  void aPartnerGetsNewsSignedWithItsOwnSecretIfItsAddressIsAllowed() throws Exception {
    String allowed = ConfigProvider.getConfig().getValue("shop.partners.hosts", String.class);
    String secret = post("partners", "url=" + allowed + "/partners/a").body();
    post("partners", "url=" + allowed.replace("http:", "https:") + "/partners/b");
    commit("prices", "product=teapot&price=7");

    eventually().until(() -> teapotNews().size() == 1);
    JsonObject news = teapotNews().get(0);
    long timestamp = Long.parseLong(news.getString("timestamp"));
    assertThat(news.getString("path")).isEqualTo("/partners/a");
    assertThat(news.getString("signature"))
        .isEqualTo(
            new Webhook(secret).sign(news.getString("id"), timestamp, news.getString("body")));
    eventually()
        .untilAsserted(
            () ->
                assertThat(admin.deadLetterGroups())
                    .singleElement()
                    .asString()
                    .contains("is not among the allowed hosts"));
  }

  @Test
  void badInputIsRefusedWithItsCause() throws Exception {
    assertRefused("customers", "name=+&email=a%40example.org", "Enter a name");
    assertRefused("customers", "name=A%0D%0ABcc:+b&email=a%40example.org", "Enter a name");
    assertRefused("customers", "name=A&email=nobody", "Enter one email address");
    assertRefused("customers", "name=A&email=a%40example.org,b%40example.org", "Enter one email");
    assertRefused("orders", "product=sofa&quantity=1", "Choose a product");
    assertRefused("orders", "quantity=1", "Choose a product");
    assertRefused("orders", "product=teapot&quantity=0", "Enter a quantity");
    assertRefused("partners", "url=example.org", "Enter a URL");
    assertRefused("prices", "product=teapot&price=1e9", "Enter a price");
  }

  @Test
  void theShopIsOpenAndTheConsoleAsksForALogin() throws Exception {
    assertThat(send(HttpRequest.newBuilder(shop)).body()).contains("<a href=\"outbox/\">");
    assertThat(send(HttpRequest.newBuilder(shop.resolve("outbox/"))).statusCode()).isEqualTo(401);
  }

  private static ConditionFactory eventually() {
    return await().pollInSameThread();
  }

  private long backlog(String sink) {
    return admin.sinks().stream()
        .filter(status -> status.name().equals(sink))
        .findAny()
        .orElseThrow()
        .backlog();
  }

  private void commit(String path, String form) throws Exception {
    HttpResponse<String> response = post(path, form);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(204);
  }

  private void assertRefused(String path, String form, String cause) throws Exception {
    HttpResponse<String> response = post(path, form);
    assertThat(response.statusCode() + " " + response.body()).as(form).startsWith("400 " + cause);
  }

  private HttpResponse<String> post(String path, String form) throws Exception {
    return send(
        HttpRequest.newBuilder(shop.resolve("api/" + path))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(BodyPublishers.ofString(form)));
  }

  private List<String> outside(String kind, Function<JsonObject, String> summary) throws Exception {
    return each(get("outside").asJsonObject().getJsonArray(kind), summary);
  }

  private List<JsonObject> teapotNews() throws Exception {
    return get("outside").asJsonObject().getJsonArray("news").getValuesAs(JsonObject.class).stream()
        .filter(news -> news.getString("body").contains("Teapot for €7.00"))
        .toList();
  }

  private static List<String> each(JsonArray array, Function<JsonObject, String> summary) {
    return array.getValuesAs(JsonObject.class).stream().map(summary).toList();
  }

  private JsonStructure get(String path) throws Exception {
    String body = send(HttpRequest.newBuilder(shop.resolve("api/arrivals/" + path))).body();
    return Json.createReader(new StringReader(body)).read();
  }

  private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return http.send(request.version(HttpClient.Version.HTTP_1_1).build(), BodyHandlers.ofString());
  }
}
