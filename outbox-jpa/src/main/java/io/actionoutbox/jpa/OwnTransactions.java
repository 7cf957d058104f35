package io.actionoutbox.jpa;

import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import java.time.Duration;
import java.util.function.Function;

/**
 * The store's own transactions, each on an entity manager that no scope of the application owns.
 *
 * @param networkTimeout after this long without an answer, the connection counts as dead
 */
record OwnTransactions(
    EntityManagerFactory factory,
    Provider provider,
    Transactions transactions,
    Duration networkTimeout) {

  /** Commits after the work, or rolls back if it throws. */
  <R> R run(String operation, Function<Jdbc, R> work) {
    return withEntityManager(
        operation,
        entityManager ->
            provider.inTransaction(
                entityManager,
                connection -> withNetworkTimeout(new Jdbc(connection, operation), work)));
  }

  /** A socket that a failover left half open would otherwise stop a sink for good. */
  private <R> R withNetworkTimeout(Jdbc jdbc, Function<Jdbc, R> work) {
    boolean setByTheApplication = jdbc.call(Connection::getNetworkTimeout) > 0;
    if (setByTheApplication) {
      return work.apply(jdbc);
    }
    setNetworkTimeout(jdbc, Math.toIntExact(networkTimeout.toMillis()));
    try (Finally restored = () -> setNetworkTimeout(jdbc, 0)) {
      return work.apply(jdbc);
    }
  }

  private static void setNetworkTimeout(Jdbc jdbc, int millis) {
    jdbc.call(
        connection -> {
          connection.setNetworkTimeout(Runnable::run, millis);
          return millis;
        });
  }

  <R> R withEntityManager(String operation, Function<EntityManager, R> work) {
    return Failures.asUnavailable(
        operation,
        () ->
            transactions.inNew(
                () -> {
                  EntityManager entityManager = factory.createEntityManager();
                  try (Finally closed = entityManager::close) {
                    entityManager.joinTransaction();
                    return work.apply(entityManager);
                  }
                }));
  }
}
