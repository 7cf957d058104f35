package io.actionoutbox.jpa.startup;

import io.actionoutbox.jpa.dialect.Dialect;
import io.actionoutbox.jpa.sql.Sql;
import io.actionoutbox.jpa.sql.StoreFailures;
import io.actionoutbox.jpa.transaction.BeforeCompletion;
import io.actionoutbox.jpa.transaction.CallersEntityManager;
import io.actionoutbox.jpa.transaction.Enlistment;
import io.actionoutbox.jpa.transaction.OwnTransactions;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Writes a row when an enqueue would, as the commit begins, and refuses a data source that does not
 * make it part of that commit. Two kinds pass every other trial: one that is outside JTA and has
 * auto-commit off, and Payara's default one, which enlists no connection that late.
 */
record CommitCheck(
    OwnTransactions own,
    CallersEntityManager callers,
    TransactionSynchronizationRegistry registry,
    Dialect dialect) {

  /** No sink owns the row, so other nodes leave it alone. */
  void run() {
    String name = TrialSink.newName();
    writeAtCommit(
        Sql.of("insert into outbox_trace (frames_name, uses, frames) values (?, 0, '')", name));
    Sql removal = Sql.of("delete from outbox_trace where frames_name = ?", name);
    if (own.run(StoreFailures.START, jdbc -> jdbc.update(removal)) == 0) {
      throw StoreFailures.setUpMistake(
          "a row was lost though its transaction committed. " + Enlistment.FIX, null);
    }
  }

  private void writeAtCommit(Sql sql) {
    // Thrown from the commit, it would be logged and wrapped by the server.
    AtomicReference<RuntimeException> failure = new AtomicReference<>();
    Runnable write =
        () -> {
          try {
            write(sql);
          } catch (RuntimeException e) {
            failure.set(e);
          }
        };
    own.transactions()
        .inNew(
            () -> {
              callers.own(); // It joins before the commit, as the application's would.
              BeforeCompletion.registerLast(registry, write);
              return true;
            });
    RuntimeException failed = failure.get();
    if (failed != null) {
      throw failed;
    }
  }

  private void write(Sql sql) {
    new Enlistment(own.provider(), dialect)
        .run(
            callers.own(),
            StoreFailures.START,
            jdbc -> {
              own.replyLimit().impose(jdbc);
              return jdbc.update(sql);
            });
  }
}
