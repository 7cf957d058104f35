package io.actionoutbox.it.setups;

import static io.actionoutbox.it.harness.Database.H2;
import static io.actionoutbox.it.setups.NotesApp.NAME;
import static io.actionoutbox.it.setups.NotesApp.unitOn;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.it.harness.Deployed;
import io.actionoutbox.it.harness.TestApp;
import io.actionoutbox.it.harness.TestServer;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Adding the library changes nothing that the application's own clients see. */
class RestOutputIT extends SetUpCase {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @Test
  void everyResponseIsByteIdenticalWithAndWithoutTheLibrary() throws Exception {
    TestApp plain =
        TestApp.named(NAME)
            .units(unitOn(H2).mappingFiles())
            .withoutLibrary()
            .withoutTestLibraries();

    List<String> without = responsesOf(plain);
    List<String> with = responsesOf(NotesApp.build(NAME, unitOn(H2)));

    assertThat(without.get(0))
        .startsWith("200")
        .contains("\"2020-02-29T12:00:00.500Z\"", "renamed");
    assertThat(with).isEqualTo(without);
  }

  private static List<String> responsesOf(TestApp app) throws Exception {
    try (Deployed deployed = new Deployed(app.with(Catalogue.class).war())) {
      List<String> responses = new ArrayList<>();
      for (HttpRequest.Builder request : requests()) {
        // ISO-8859-1 keeps every byte apart.
        HttpResponse<String> response =
            HTTP.send(request.build(), BodyHandlers.ofString(ISO_8859_1));
        Map<String, List<String>> headers = new TreeMap<>(response.headers().map());
        headers.keySet().removeIf("date"::equalsIgnoreCase);
        responses.add(response.statusCode() + " " + headers + " " + response.body());
      }
      return responses;
    }
  }

  private static List<HttpRequest.Builder> requests() {
    return List.of(
        request("items"),
        request("items")
            .header("Content-Type", "application/json")
            .POST(BodyPublishers.ofString("{\"renamed\": 1, \"unknown\": 2, \"lasts\": \"PT1S\"}")),
        request("items").POST(BodyPublishers.ofString("x")).header("Content-Type", "text/plain"),
        request("items").header("Accept", "image/png"),
        request("items").DELETE(),
        request("items?status=409"),
        request("items?status=no-number"),
        request("missing"),
        request("sinks"),
        request("dead-letters"),
        request("outbox/api/sinks"));
  }

  private static HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(TestServer.uri(NAME + "/api/" + path));
  }
}
