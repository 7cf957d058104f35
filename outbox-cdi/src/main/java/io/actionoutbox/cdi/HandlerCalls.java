package io.actionoutbox.cdi;

import io.actionoutbox.ActionHandler;
import jakarta.transaction.Status;
import jakarta.transaction.SystemException;
import jakarta.transaction.UserTransaction;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;

/** Gives each handler call a request of its own, and leaves the worker thread as it was. */
final class HandlerCalls {
  private final Boundaries boundaries;

  HandlerCalls(Boundaries boundaries) {
    this.boundaries = boundaries;
  }

  <T> ActionHandler<T> of(HandlerBean handler) {
    return delivery ->
        Attempt.within(
                boundaries::inRequestWithoutTransaction,
                () -> call(handler.found(), () -> handler.deliver(delivery)))
            .get();
  }

  /** Takes the same care of the thread around an event's observers. */
  void isolate(Runnable observers) {
    Callable<Boolean> work = Executors.callable(observers, true);
    Attempt.within(boundaries::withoutTransaction, () -> call("An observer", work)).getUnchecked();
  }

  private <R> R call(Object callee, Callable<R> work) throws Exception {
    Attempt<R> attempt = new Attempt<>(work);
    attempt.run();
    boolean leftOpen = resetTransaction();
    R outcome = attempt.get();
    if (leftOpen) {
      throw new IllegalStateException(
          callee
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
