package io.actionoutbox.jpa.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.jpa.fixture.DatabaseTestBase;
import io.actionoutbox.jpa.fixture.NeedsNoEmptyDatabase;
import io.actionoutbox.jpa.fixture.database.DatabaseServer;
import io.actionoutbox.jpa.fixture.database.Proxies;
import io.actionoutbox.jpa.fixture.database.RecordingDriver;
import io.actionoutbox.jpa.sql.Jdbc;
import io.actionoutbox.jpa.sql.Sql;
import java.lang.reflect.InvocationHandler;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An open transaction is found while the driver is in auto-commit mode, whatever wraps it. */
@NeedsNoEmptyDatabase
class PostgresTransactionTest extends DatabaseTestBase {
  /** What a wrapper does with {@code setReadOnly}. */
  enum Wrapper {
    FORWARDS,
    SKIPS,
    REFUSES
  }

  @ParameterizedTest
  @EnumSource
  void theAnswerFollowsTheTransaction(Wrapper wrapper) throws SQLException {
    Connection driver = own(DriverManager.getConnection(createOn(DatabaseServer.POSTGRESQL).url()));
    Jdbc jdbc = new Jdbc(wrapped(driver, wrapper), "check");
    Dialect dialect = new PostgresDialect();

    assertThat(dialect.isInXaTransaction(jdbc)).isFalse();
    jdbc.execute(Sql.of("begin"));
    assertThat(dialect.isInXaTransaction(jdbc)).isTrue();
    jdbc.execute(Sql.of("commit"));
    assertThat(dialect.isInXaTransaction(jdbc)).isFalse();
  }

  @Test
  void theBareDriverIsSentNoStatement() throws SQLException {
    String url = createOn(DatabaseServer.POSTGRESQL).url();
    Jdbc jdbc = new Jdbc(own(new RecordingDriver().connect(url, new Properties())), "check");
    jdbc.execute(Sql.of("begin"));

    List<String> calls =
        RecordingDriver.record(
            () -> assertThat(new PostgresDialect().isInXaTransaction(jdbc)).isTrue());

    assertThat(calls).isEmpty();
  }

  private static Connection wrapped(Connection driver, Wrapper wrapper) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().equals("setReadOnly") && wrapper != Wrapper.FORWARDS) {
            if (wrapper == Wrapper.REFUSES) {
              throw new SQLException("The pool manages this setting");
            }
            return null;
          }
          return Proxies.forward(driver, method, arguments);
        };
    return Proxies.proxy(Connection.class, handler);
  }
}
