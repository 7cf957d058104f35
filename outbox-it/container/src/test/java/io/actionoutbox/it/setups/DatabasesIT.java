package io.actionoutbox.it.setups;

import static io.actionoutbox.it.harness.Database.HSQLDB;
import static io.actionoutbox.it.harness.Deployed.refusalOf;
import static io.actionoutbox.it.setups.NotesApp.NAME;
import static io.actionoutbox.it.setups.NotesApp.assertWorks;
import static io.actionoutbox.it.setups.NotesApp.unitOn;
import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.it.harness.Database;
import io.actionoutbox.it.harness.TestServer;
import io.actionoutbox.it.harness.Warnings;
import io.actionoutbox.it.servers.ServerLog;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The same application on each database, through XA and plain data sources. */
class DatabasesIT extends SetUpCase {

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "POSTGRESQL_XA", "H2", "SQLITE"})
  void theGuaranteesHoldWithoutAWarning(Database database) throws Exception {
    database.execute(Entry.CREATE_TABLE);
    ServerLog log = TestServer.log().fromNow();

    assertWorks(NotesApp.build(NAME, unitOn(database)).war(), database);

    assertThat(Warnings.unexplained(log)).isEmpty();
  }

  @Tag("matrix")
  @ParameterizedTest
  @EnumSource(names = {"H2_XA", "MARIADB", "MARIADB_XA", "MYSQL", "MYSQL_XA"})
  void theyHoldOnTheRestOfTheMatrix(Database database) throws Exception {
    theGuaranteesHoldWithoutAWarning(database);
  }

  @Test
  void anUnsupportedDatabaseStopsTheDeployment() {
    assertThat(refusalOf(NotesApp.build(NAME, unitOn(HSQLDB)).war()))
        .contains("HSQL Database Engine")
        .contains("not supported. Use PostgreSQL, MySQL 8, MariaDB, SQLite or H2");
  }
}
