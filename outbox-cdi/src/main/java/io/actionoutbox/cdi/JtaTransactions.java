package io.actionoutbox.cdi;

import io.actionoutbox.OutboxUnavailableException;
import io.actionoutbox.jpa.Transactions;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** The store's own transactions, run by the container. */
final class JtaTransactions implements Transactions {
  private static final String OPERATION = "complete a transaction";

  private final Boundaries boundaries;
  private final TransactionSynchronizationRegistry registry;

  JtaTransactions(Boundaries boundaries) {
    this.boundaries = boundaries;
    this.registry = boundaries.registry();
  }

  @Override
  public <R> R inNew(Supplier<R> work) {
    AtomicInteger outcome = new AtomicInteger(Status.STATUS_UNKNOWN);
    Attempt<R> attempt = new Attempt<>(work::get);
    try {
      boundaries.inNewTransaction(
          () -> {
            afterCompletion(registry, outcome::set);
            attempt.run();
            if (attempt.failure() != null
                && registry.getTransactionStatus() == Status.STATUS_ACTIVE) {
              registry.setRollbackOnly();
            }
          });
    } catch (Exception e) { // WildFly's interceptor throws checked exceptions too.
      if (attempt.failure() == null) {
        throw new OutboxUnavailableException(OPERATION, e.toString(), e);
      }
    }
    R result = attempt.getUnchecked();
    // The interceptor says nothing when it rolls back a transaction that was marked or timed out.
    if (outcome.get() != Status.STATUS_COMMITTED) {
      throw new OutboxUnavailableException(OPERATION, "the server rolled it back", null);
    }
    return result;
  }

  /** Passes the current transaction's final {@link Status} to {@code callback}. */
  static void afterCompletion(TransactionSynchronizationRegistry registry, IntConsumer callback) {
    registry.registerInterposedSynchronization(
        new Synchronization() {
          @Override
          public void beforeCompletion() {}

          @Override
          public void afterCompletion(int status) {
            callback.accept(status);
          }
        });
  }
}
