package io.actionoutbox.jpa.transaction;

import io.actionoutbox.jpa.dialect.Dialect;
import io.actionoutbox.jpa.provider.JpaProvider;
import io.actionoutbox.jpa.sql.Jdbc;
import jakarta.persistence.EntityManager;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a connection that the server has not enlisted in the thread's JTA transaction, before
 * anything is written on it. An instance serves one transaction.
 */
public final class Enlistment {
  /** The fix for a data source that never enlists its connections. */
  public static final String FIX =
      "Let the unit's <jta-data-source> take part in JTA transactions (jta=\"true\" on WildFly,"
          + " transactional=\"true\" on Liberty, non-transactional-connections=\"false\" on Payara).";

  private final JpaProvider provider;
  private final Dialect dialect;
  private @Nullable Connection confirmed;

  public Enlistment(JpaProvider provider, Dialect dialect) {
    this.provider = provider;
    this.dialect = dialect;
  }

  /**
   * Checks the entity manager's connection, and keeps it lent during the work. Hibernate would
   * otherwise take another from the pool for each statement.
   */
  public <R> R run(EntityManager entityManager, String operation, Function<Jdbc, R> work) {
    return provider.inTransaction(
        entityManager,
        connection -> {
          Jdbc jdbc = new Jdbc(connection, operation);
          require(jdbc);
          return work.apply(jdbc);
        });
  }

  /**
   * Under XA some drivers stay in auto-commit mode throughout the transaction. Then the dialect
   * decides, once for each connection.
   */
  void require(Jdbc jdbc) {
    if (!jdbc.call(Connection::getAutoCommit)) {
      return;
    }
    Connection driver = jdbc.call(Enlistment::driverInUse);
    if (driver.equals(confirmed) || !jdbc.call(handle -> driver.getAutoCommit())) {
      return;
    }
    if (!dialect.isInXaTransaction(jdbc.on(driver))) {
      throw jdbc.failure(
          "the data source gave a connection that is outside the JTA transaction, so a rollback"
              + " would not undo its writes. "
              + FIX
              + " On Payara, also do not name java:comp/DefaultDataSource there: leave the element"
              + " out, or give the data source's own JNDI name.");
    }
    confirmed = driver;
  }

  /**
   * A pool may enlist a connection only at its first statement. And Liberty's handle always reports
   * the mode that it would have outside a transaction.
   */
  private static Connection driverInUse(Connection handle) throws SQLException {
    handle.createStatement().close();
    return DriverConnections.behind(handle);
  }
}
