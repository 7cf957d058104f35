package io.actionoutbox.it.setups;

import static io.actionoutbox.it.harness.Database.POSTGRESQL;
import static io.actionoutbox.it.setups.NotesApp.unitOn;
import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.it.harness.Deployed;
import io.actionoutbox.it.harness.TestApp;
import org.junit.jupiter.api.Test;

/** Several applications with one set of tables. */
class SharedDatabaseIT extends SetUpCase {

  @Test
  void eachActionGoesToTheApplicationThatDeliversItsSink() throws Exception {
    POSTGRESQL.execute(Entry.CREATE_TABLE);
    TestApp enqueuesOnly = app("front", "mail").setting("outbox.delivery.enabled", "false");

    try (Deployed front = new Deployed(enqueuesOnly.war());
        Deployed billing = new Deployed(app("billing", "invoices").war())) {
      NotesApp.at("front").commit("same key", "mail");
      NotesApp.at("billing").commit("same key", "invoice");
      NotesApp.at("billing").awaitDelivered("same key", "invoice");

      try (Deployed mailer = new Deployed(app("mailer", "mail").war())) {
        NotesApp.at("front").commit("later mail");
        NotesApp.at("mailer").awaitDelivered("same key", "mail", "later mail");
      }

      NotesApp.at("billing").commit("after the mailer left");
      NotesApp.at("billing").awaitDelivered("same key", "invoice", "after the mailer left");
      assertThat(NotesApp.at("front").delivered()).isEmpty();
    }
  }

  private static TestApp app(String name, String sink) {
    return NotesApp.build(name, unitOn(POSTGRESQL))
        .setting(Notes.SINK_SETTING, sink)
        .setting("outbox.poll-interval", "PT0.05S");
  }
}
