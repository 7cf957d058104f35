package io.actionoutbox.jpa.dialect;

import io.actionoutbox.jpa.rows.SinkRows;
import io.actionoutbox.jpa.rows.StoredSink;
import io.actionoutbox.jpa.sql.Jdbc;
import io.actionoutbox.jpa.sql.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * All that the store does differently on one database: the statements that it inherits, and its
 * locks and time limits.
 */
public abstract class Dialect extends PortableStatements {

  public abstract DatabaseProduct product();

  /**
   * An expression that gives the qualified and quoted name of the table to which {@code
   * outbox_action} resolves on this connection now.
   */
  public abstract Sql actionTable();

  /** The time, if the table has no default that could fill in an action's enqueue time. */
  public Optional<Long> clockOutsideSql() {
    return Optional.empty();
  }

  /** Prepares a transaction that only reads. */
  public void beginRead(Jdbc jdbc) {}

  /**
   * Takes the sink's lock as the first act of a transaction, and runs {@code work} with the sink's
   * row, which is absent if the sink was never declared.
   */
  public <R> R withSinkLock(
      Jdbc jdbc, String sink, LockLimits limits, Function<Optional<StoredSink>, R> work) {
    // The row really changes, so a transaction with a snapshot from before the last pass conflicts.
    jdbc.execute(
        Sql.of("update outbox_sink set times_locked = times_locked + 1 where sink = ?", sink));
    return work.apply(jdbc.first(sinkRow(sink), SinkRows::read));
  }

  /**
   * Names for the other transactions that may have drawn an id of {@code outbox_intake}, or nothing
   * if the database cannot tell. Each keeps its name until it ends.
   */
  public Optional<List<String>> intakeWriters(Jdbc jdbc) {
    return Optional.empty();
  }

  /** Has the database end this transaction if its node freezes before the commit. */
  public void limitIdleTime(Jdbc jdbc, LockLimits limits) {}

  /**
   * Whether a transaction is open on a connection whose driver is in auto-commit mode, as the XA
   * drivers of PostgreSQL, MySQL and MariaDB leave it. Give it the driver's own connection.
   */
  public boolean isInXaTransaction(Jdbc jdbc) {
    return false;
  }

  /**
   * Whether the store's own transactions must and may commit in SQL, before JTA does. Ask it before
   * any other statement of such a transaction.
   */
  public boolean commitsEarly(Jdbc jdbc) {
    return false;
  }

  /** Whether this failure to get a lock only means that another transaction was first. */
  public boolean isContention(SQLException failure) {
    return false;
  }
}
