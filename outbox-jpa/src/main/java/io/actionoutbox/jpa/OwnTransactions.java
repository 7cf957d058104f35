package io.actionoutbox.jpa;

import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.function.Function;

/**
 * The store's own transactions, each on an entity manager that no scope of the application owns.
 */
record OwnTransactions(EntityManagerFactory factory, Provider provider, Transactions transactions) {

  /** Commits after the work, or rolls back if it throws. */
  <R> R run(String operation, Function<Jdbc, R> work) {
    return withEntityManager(
        operation,
        entityManager ->
            provider.inTransaction(
                entityManager, connection -> work.apply(new Jdbc(connection, operation))));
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
