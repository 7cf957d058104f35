package io.actionoutbox.jpa.startup;

import io.actionoutbox.jpa.dialect.Dialect;
import io.actionoutbox.jpa.dialect.Dialects;
import io.actionoutbox.jpa.dialect.LockLimits;
import io.actionoutbox.jpa.dialect.TableLocation;
import io.actionoutbox.jpa.schema.Schema;
import io.actionoutbox.jpa.sql.Cleanup;
import io.actionoutbox.jpa.sql.Jdbc;
import io.actionoutbox.jpa.sql.StoreFailures;
import io.actionoutbox.jpa.transaction.CallersEntityManager;
import io.actionoutbox.jpa.transaction.ContentionRetry;
import io.actionoutbox.jpa.transaction.OwnTransactions;
import jakarta.persistence.EntityManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.function.Consumer;
import java.util.function.Function;

/** The steps of opening the store, in their order. Each refuses a mistake that it finds. */
public record StoreStartup(
    OwnTransactions own,
    CallersEntityManager callers,
    TransactionSynchronizationRegistry registry,
    LockLimits limits) {

  /**
   * What the start found out about the database.
   *
   * @param commitsEarly as {@link Dialect#commitsEarly}
   */
  public record Findings(TableLocation location, boolean commitsEarly) {}

  /** Checks the database, has {@code schemaStep} migrate or validate it, and tries it out. */
  public Findings run(Consumer<Schema> schemaStep) {
    EntityManager setUp = own.provider().open();
    try (Cleanup closed = setUp::close) {
      Dialect dialect =
          outsideTransaction(setUp, jdbc -> jdbc.inAutoCommitMode(() -> prepare(jdbc, schemaStep)));
      TableLocation location =
          own.runEnlisted(dialect, StoreFailures.START, jdbc -> TableLocation.of(jdbc, dialect));
      boolean commitsEarly = own.run(StoreFailures.START, dialect::commitsEarly);
      new EnqueueCheck(own, location).run();
      new ContentionRetry(dialect, limits.totalLockWait())
          .run(
              () -> {
                new PassCheck(own, location).run();
                return true;
              });
      new CommitCheck(own, callers, registry, dialect).run();
      outsideTransaction(
          setUp,
          jdbc -> {
            checkFor(dialect).checkPool(jdbc);
            return true;
          });
      return new Findings(location, commitsEarly);
    }
  }

  private Dialect prepare(Jdbc jdbc, Consumer<Schema> schemaStep) {
    new PoolerCheck(own.provider()).run(jdbc);
    Dialect dialect = Dialects.of(jdbc);
    DatabaseCheck check = checkFor(dialect);
    check.checkSettings(jdbc);
    schemaStep.accept(new Schema(jdbc, dialect.product(), own.provider().dropsTablesAtStart()));
    check.checkTables(jdbc);
    return dialect;
  }

  private static DatabaseCheck checkFor(Dialect dialect) {
    return switch (dialect.product()) {
      case POSTGRESQL -> new PostgresCheck();
      case MYSQL, MARIADB -> new MySqlCheck();
      case H2 -> new H2Check();
      case SQLITE -> new SqliteCheck();
    };
  }

  private <R> R outsideTransaction(EntityManager setUp, Function<Jdbc, R> work) {
    return own.provider()
        .outsideTransaction(
            setUp, connection -> work.apply(new Jdbc(connection, StoreFailures.START)));
  }
}
