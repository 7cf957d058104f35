package io.actionoutbox.cdi.host;

import io.actionoutbox.OutboxUnavailableException;
import io.actionoutbox.jpa.Transactions;
import io.actionoutbox.jpa.transaction.AfterCompletion;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** The store's own transactions, run by the container. */
public final class JtaTransactions implements Transactions {
  private static final String OPERATION = "complete a transaction";

  private final ContainerScopes scopes;
  private final TransactionSynchronizationRegistry registry;

  public JtaTransactions(ContainerScopes scopes) {
    this.scopes = scopes;
    this.registry = scopes.registry();
  }

  @Override
  public <R> R inNew(Supplier<R> work) {
    AtomicInteger outcome = new AtomicInteger(Status.STATUS_UNKNOWN);
    CapturedCall<R> captured = new CapturedCall<>(work::get);
    try {
      scopes.inNewTransaction(
          () -> {
            AfterCompletion.register(registry, outcome::set);
            captured.run();
            if (captured.failure() != null
                && registry.getTransactionStatus() == Status.STATUS_ACTIVE) {
              registry.setRollbackOnly();
            }
          });
    } catch (Exception e) { // WildFly's interceptor throws checked exceptions too.
      if (captured.failure() == null) {
        throw new OutboxUnavailableException(OPERATION, e.toString(), e);
      }
    }
    R result = captured.getUnchecked();
    // The interceptor says nothing when it rolls back a transaction that was marked or timed out.
    if (outcome.get() != Status.STATUS_COMMITTED) {
      throw new OutboxUnavailableException(OPERATION, "the server rolled it back", null);
    }
    return result;
  }
}
