package io.actionoutbox.jpa.transaction;

import io.actionoutbox.jpa.dialect.Dialect;
import io.actionoutbox.jpa.provider.JpaProvider;
import io.actionoutbox.jpa.sql.Cleanup;
import io.actionoutbox.jpa.sql.Jdbc;
import io.actionoutbox.jpa.sql.PassThroughException;
import io.actionoutbox.jpa.sql.StoreFailures;
import jakarta.persistence.EntityManager;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs work in a JTA transaction of the store's own, on an entity manager that no scope of the
 * application owns.
 */
public record OwnTransactions(JpaProvider provider, Runner transactions, ReplyLimit replyLimit) {

  /** The container's way to begin and end a transaction. */
  public interface Runner {
    /** Commits after the work. What the work throws rolls back, and passes through unchanged. */
    <R> R inNew(Supplier<R> work);
  }

  /** Commits after the work, or rolls back if it throws. */
  public <R> R run(String operation, Function<Jdbc, R> work) {
    return withEntityManager(
        operation,
        entityManager ->
            provider.inTransaction(
                entityManager,
                connection -> {
                  Jdbc jdbc = new Jdbc(connection, operation);
                  replyLimit.impose(jdbc);
                  return work.apply(jdbc);
                }));
  }

  /** As {@link #run}, but first refuses a connection that is outside the transaction. */
  public <R> R runEnlisted(Dialect dialect, String operation, Function<Jdbc, R> work) {
    return run(
        operation,
        jdbc -> {
          new Enlistment(provider, dialect).require(jdbc);
          return work.apply(jdbc);
        });
  }

  /** Runs a check at start, and leaves nothing of it behind. */
  public void rolledBack(Consumer<EntityManager> work) {
    RuntimeException rollBack = new PassThroughException(new IllegalStateException("Rolled back"));
    try {
      withEntityManager(
          StoreFailures.START,
          entityManager -> {
            work.accept(entityManager);
            throw rollBack;
          });
    } catch (PassThroughException expected) {
      // Throwing is the only way to roll back here: after setRollbackOnly the commit would fail.
    }
  }

  private <R> R withEntityManager(String operation, Function<EntityManager, R> work) {
    return StoreFailures.asUnavailable(
        operation,
        () ->
            transactions.inNew(
                () -> {
                  EntityManager entityManager = provider.open();
                  try (Cleanup closed = entityManager::close) {
                    entityManager.joinTransaction();
                    return work.apply(entityManager);
                  }
                }));
  }
}
