package io.actionoutbox.it.setups;

import static io.actionoutbox.it.harness.Database.POSTGRESQL;
import static io.actionoutbox.it.setups.NotesApp.NAME;
import static io.actionoutbox.it.setups.NotesApp.unitOn;
import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.it.harness.Warnings;
import io.actionoutbox.it.servers.Server;
import io.actionoutbox.it.servers.ServerLog;
import io.actionoutbox.it.servers.ServerSpec;
import io.actionoutbox.it.servers.Variant;
import java.nio.file.Path;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The suite's own server outlives every test, so this one boots another. */
@Tag("matrix")
class ShutdownIT extends SetUpCase {

  @Test
  void aServerStartsRunsAndStopsTheApplicationWithoutAWarning(@TempDir Path directory)
      throws Exception {
    POSTGRESQL.execute(Entry.CREATE_TABLE);
    Path war = directory.resolve(NAME + ".war");
    NotesApp.build(NAME, unitOn(POSTGRESQL)).war().as(ZipExporter.class).exportTo(war.toFile());
    Path home = Path.of("target", Variant.current().toString(), "second-server");

    ServerLog log;
    try (Server server =
        new ServerSpec(Variant.current(), home).dataSource(POSTGRESQL.dataSource()).start()) {
      log = server.log().fromNow();
      server.deploy(war);
      new NotesApp(server.uri().resolve(NAME + "/notes")).assertKeepsTheGuarantees(POSTGRESQL);
    }

    assertThat(log.text()).containsAnyOf("WFLYSRV0050", "CWWKE0036I");
    assertThat(Warnings.unexplained(log)).isEmpty();
    assertThat(POSTGRESQL.query("SELECT lane FROM outbox_lane")).as("lanes left").isEmpty();
  }
}
