package io.actionoutbox.cdi;

import jakarta.annotation.Resource;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.context.control.ActivateRequestContext;
import jakarta.inject.Inject;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.Transactional;
import jakarta.transaction.Transactional.TxType;
import jakarta.transaction.UserTransaction;
import java.util.concurrent.Callable;

/**
 * The container's transaction and request boundaries. Unlike an EJB's, interceptors work from any
 * caller and during an undeploy. Failures cross them as values, so the server logs none of them.
 */
@Dependent
class Boundaries {
  @Resource private TransactionSynchronizationRegistry registry;
  @Inject private UserTransaction userTransaction;

  TransactionSynchronizationRegistry registry() {
    return registry;
  }

  UserTransaction userTransaction() {
    return userTransaction;
  }

  @Transactional(TxType.REQUIRES_NEW)
  <R> Attempt<R> inNewTransaction(Callable<R> work) {
    Attempt<R> attempt = Attempt.of(work);
    if (attempt.failure() != null) {
      registry.setRollbackOnly();
    }
    return attempt;
  }

  /** On Liberty, leaving this boundary also returns the connections that the work has shared. */
  @ActivateRequestContext
  @Transactional(TxType.NOT_SUPPORTED)
  <R> Attempt<R> inRequestWithoutTransaction(Callable<R> work) {
    return Attempt.of(work);
  }
}
