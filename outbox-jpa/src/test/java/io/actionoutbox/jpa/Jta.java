package io.actionoutbox.jpa;

import com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionSynchronizationRegistryImple;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.function.Supplier;
import org.eclipse.persistence.transaction.JTATransactionController;

/** Narayana, standing in for a server's transaction manager. */
public final class Jta {
  static final TransactionManager MANAGER =
      com.arjuna.ats.jta.TransactionManager.transactionManager();
  static final TransactionSynchronizationRegistry REGISTRY =
      new TransactionSynchronizationRegistryImple();

  static final Transactions TRANSACTIONS =
      new Transactions() {
        @Override
        public <R> R inNew(Supplier<R> work) {
          Transaction callers = Checked.get(MANAGER::suspend);
          try {
            return inTransaction(work);
          } finally {
            if (callers != null) {
              Checked.run(() -> MANAGER.resume(callers));
            }
          }
        }
      };

  private Jta() {}

  static void begin() {
    Checked.run(MANAGER::begin);
  }

  static void commit() {
    Checked.run(MANAGER::commit);
  }

  static void rollback() {
    Checked.run(MANAGER::rollback);
  }

  static void run(Runnable work) {
    inTransaction(
        () -> {
          work.run();
          return true;
        });
  }

  static <R> R inTransaction(Supplier<R> work) {
    begin();
    R result;
    try {
      result = work.get();
    } catch (RuntimeException | Error e) {
      rollback();
      throw e;
    }
    commit();
    return result;
  }

  /** Shows EclipseLink the transaction manager. */
  public static final class EclipseLinkController extends JTATransactionController {
    @Override
    protected TransactionManager acquireTransactionManager() {
      return MANAGER;
    }
  }
}
