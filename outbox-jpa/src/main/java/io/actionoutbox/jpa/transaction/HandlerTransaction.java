package io.actionoutbox.jpa.transaction;

import io.actionoutbox.jpa.dialect.LockLimits;
import io.actionoutbox.jpa.dialect.TableLocation;
import io.actionoutbox.jpa.store.DeliveryMarks;
import io.actionoutbox.spi.ActionRow;
import jakarta.persistence.EntityManager;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The transaction of a transactional handler, on the application's own entity manager. */
public record HandlerTransaction(
    CallersEntityManager callers,
    TransactionSynchronizationRegistry registry,
    OwnTransactions own,
    TableLocation location,
    LockLimits limits) {
  private static final String OPERATION = "record a delivery";

  /** As {@link io.actionoutbox.spi.Store#runAndMarkDelivered}. */
  public boolean run(Callable<List<ActionRow>> effect) throws Exception {
    try {
      return own.transactions().inNew(() -> markAfter(effect));
    } catch (Rollback rollback) {
      if (rollback.getCause() instanceof Exception thrown) {
        throw thrown;
      }
      return false;
    }
  }

  private boolean markAfter(Callable<List<ActionRow>> effect) {
    // With tenants the session must not open yet: it would keep a tenant that the handler has not
    // set.
    if (!own.provider().hasTenants()) {
      callers.get().joinTransaction();
    }
    List<ActionRow> actions;
    try {
      actions = effect.call();
    } catch (Exception e) {
      throw new Rollback(e);
    }
    if (actions.isEmpty()) {
      throw new Rollback(null);
    }
    if (registry.getTransactionStatus() != Status.STATUS_ACTIVE) {
      throw new IllegalStateException(
          "The handler returned delivered, but its transaction was marked for rollback or had timed out");
    }
    EntityManager handlers = callers.get();
    handlers.joinTransaction();
    Enlistment enlistment = new Enlistment(own.provider(), location.dialect());
    // The marks lock the actions' rows, so the handler's own writes go first to keep that short.
    enlistment.run(
        handlers,
        OPERATION,
        jdbc -> {
          handlers.flush();
          return true;
        });
    // Hibernate gives its connection back after a flush, so the marks may get another.
    boolean marked =
        enlistment.run(
            handlers,
            OPERATION,
            jdbc -> {
              own.replyLimit().impose(jdbc);
              location.dialect().limitIdleTime(jdbc, limits);
              return new DeliveryMarks(jdbc, location.dialect()).set(location.table(), actions);
            });
    if (!marked) {
      throw new Rollback(null);
    }
    return true;
  }

  /** Makes the transaction roll back, and carries what the handler threw, if anything. */
  private static final class Rollback extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Rollback(@Nullable Exception thrown) {
      super(null, thrown, false, false);
    }
  }
}
