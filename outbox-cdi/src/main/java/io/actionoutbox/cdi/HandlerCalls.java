package io.actionoutbox.cdi;

import io.actionoutbox.ActionHandler;
import io.actionoutbox.Delivery;
import io.actionoutbox.Outcome;
import jakarta.transaction.Status;
import jakarta.transaction.SystemException;
import jakarta.transaction.UserTransaction;

/** Gives each handler call a request of its own, and leaves the worker thread as it was. */
final class HandlerCalls {
  private final Boundaries boundaries;

  HandlerCalls(Boundaries boundaries) {
    this.boundaries = boundaries;
  }

  <T> ActionHandler<T> of(HandlerBean handler) {
    return delivery ->
        Attempt.within(boundaries::inRequestWithoutTransaction, () -> call(handler, delivery))
            .get();
  }

  private Outcome call(HandlerBean handler, Delivery<?> delivery) throws Exception {
    Attempt<Outcome> attempt = new Attempt<>(() -> handler.deliver(delivery));
    attempt.run();
    boolean leftOpen = resetTransaction();
    Outcome outcome = attempt.get();
    if (leftOpen) {
      throw new IllegalStateException(
          handler.found()
              + " returned with its transaction open, so that was rolled back. Commit or roll back"
              + " the UserTransaction before returning.");
    }
    return outcome;
  }

  private boolean resetTransaction() throws SystemException {
    UserTransaction transaction = boundaries.userTransaction();
    // A time-out belongs to the thread, and would bind the passes and handlers that follow.
    transaction.setTransactionTimeout(0);
    boolean open = transaction.getStatus() != Status.STATUS_NO_TRANSACTION;
    if (open) {
      transaction.rollback();
    }
    return open;
  }
}
