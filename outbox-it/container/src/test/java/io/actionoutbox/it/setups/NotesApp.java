package io.actionoutbox.it.setups;

import static io.actionoutbox.it.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.it.harness.Database;
import io.actionoutbox.it.harness.Deployed;
import io.actionoutbox.it.harness.Patience;
import io.actionoutbox.it.harness.TestApp;
import io.actionoutbox.it.harness.TestServer;
import io.actionoutbox.it.harness.Unit;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jboss.arquillian.container.spi.client.container.DeploymentException;
import org.jboss.shrinkwrap.api.Archive;

/** The small application that each set-up is tried with, seen from outside. */
record NotesApp(URI uri) {
  static final String NAME = "notes";

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static TestApp build(String name, Unit... units) {
    return TestApp.named(name)
        .units(units)
        .with(Notes.class, NotesServlet.class)
        .withoutTestLibraries()
        .keepData();
  }

  static Unit unitOn(Database database) {
    return Unit.on(database).entities(Entry.class);
  }

  static NotesApp at(String name) {
    return new NotesApp(TestServer.uri(name + "/notes"));
  }

  /** Deploys an archive called {@link #NAME} for as long as it takes to try the guarantees. */
  static void assertWorks(Archive<?> archive, Database database) throws DeploymentException {
    try (Deployed deployed = new Deployed(archive)) {
      at(NAME).assertKeepsTheGuarantees(database);
    }
  }

  /** Atomicity, lane order, exact keys, and duplicates that overlap and all commit. */
  void assertKeepsTheGuarantees(Database database) {
    post("?rollback", "rolled back").join();
    commit(Notes.SLOW, "a", "A", "a ", "á", "📨", "a");
    Stream.generate(() -> post("", "shared")).limit(4).toList().forEach(CompletableFuture::join);
    commit("📨", "last");

    awaitDelivered(Notes.SLOW, "a", "A", "a ", "á", "📨", "shared", "last");
    assertThat(database.query("SELECT count(*) FROM entry")).containsExactly("6");
  }

  void commit(String... notes) {
    post("", notes).join();
  }

  void awaitDelivered(String... notes) {
    await().untilAsserted(() -> assertThat(delivered()).containsExactly(notes));
  }

  List<String> delivered() {
    return send(HttpRequest.newBuilder(uri)).join().lines().toList();
  }

  boolean isRefused() {
    HttpRequest request = HttpRequest.newBuilder(uri).timeout(Patience.LIMIT).build();
    return HTTP.sendAsync(request, BodyHandlers.discarding()).join().statusCode() == 503;
  }

  private CompletableFuture<String> post(String query, String... notes) {
    return send(
        HttpRequest.newBuilder(URI.create(uri + query))
            .header("Content-Type", "text/plain;charset=UTF-8")
            .POST(BodyPublishers.ofString(String.join("\n", notes))));
  }

  private static CompletableFuture<String> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.timeout(Patience.LIMIT).build(), BodyHandlers.ofString())
        .thenApply(NotesApp::bodyOfSuccess);
  }

  private static String bodyOfSuccess(HttpResponse<String> response) {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return response.body();
  }
}
