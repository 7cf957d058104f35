package io.actionoutbox.jpa.transaction;

import io.actionoutbox.jpa.dialect.Dialect;
import io.actionoutbox.jpa.dialect.LockLimits;
import io.actionoutbox.jpa.dialect.TableLocation;
import io.actionoutbox.jpa.rows.StoredSink;
import io.actionoutbox.jpa.sql.Jdbc;
import io.actionoutbox.jpa.sql.PassThroughException;
import io.actionoutbox.jpa.store.SqlLockedSink;
import io.actionoutbox.jpa.store.SqlStoreReader;
import io.actionoutbox.spi.LockedSink;
import io.actionoutbox.spi.Store;
import io.actionoutbox.spi.StoreReader;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** The transactions in which the engine declares sinks, changes one under its lock, or reads. */
public final class SinkTransactions {
  private final OwnTransactions own;
  private final TableLocation location;
  private final Dialect dialect;
  private final LockLimits limits;
  private final EarlyCommit earlyCommit;
  private final ContentionRetry retry;

  /**
   * The sinks whose stored scan bounds count. The first pass on each node finds them anew, so a
   * restart brings rows to light that were restored or changed by hand.
   */
  private final Set<String> bounded = ConcurrentHashMap.newKeySet();

  public SinkTransactions(
      OwnTransactions own, TableLocation location, LockLimits limits, EarlyCommit earlyCommit) {
    this.own = own;
    this.location = location;
    this.dialect = location.dialect();
    this.limits = limits;
    this.earlyCommit = earlyCommit;
    this.retry = new ContentionRetry(dialect, limits.totalLockWait());
  }

  /** As {@link Store#declare}. */
  public void declare(Collection<String> sinks) {
    if (sinks.isEmpty()) {
      return;
    }
    // Inserting over an existing row would wait for that sink's lock.
    Set<String> missing = new TreeSet<>(sinks);
    read(StoreReader::sinks).forEach(row -> missing.remove(row.name()));
    for (String sink : missing) {
      retry.run(
          () ->
              run(
                  "declare sink " + sink,
                  jdbc -> {
                    location.require(jdbc);
                    jdbc.execute(dialect.declare(sink));
                    return sink;
                  }));
    }
  }

  /** As {@link Store#locked}. The wait for the lock may be repeated, but the work never is. */
  public <R> R locked(String sink, Function<LockedSink, R> work) {
    AtomicBoolean granted = new AtomicBoolean();
    Function<Jdbc, R> transaction =
        jdbc ->
            dialect.withSinkLock(
                jdbc,
                sink,
                limits,
                found -> {
                  granted.set(true);
                  location.require(jdbc);
                  StoredSink row =
                      found.orElseThrow(
                          () ->
                              jdbc.failure(
                                  "it has no row in outbox_sink. A node that declares it creates one."));
                  SqlLockedSink locked =
                      new SqlLockedSink(jdbc, dialect, row, bounded.contains(sink));
                  R result = PassThroughException.wrapping(work, locked);
                  locked.finish();
                  earlyCommit.commit(jdbc);
                  return result;
                });
    R result =
        PassThroughException.unwrapping(
            () ->
                retry.runWhile(
                    () -> !granted.get(), () -> run("work on sink " + sink, transaction)));
    bounded.add(sink);
    return result;
  }

  /** As {@link Store#read}. */
  public <R> R read(Function<StoreReader, R> work) {
    return PassThroughException.unwrapping(
        () ->
            run(
                "read its tables",
                jdbc -> {
                  dialect.beginRead(jdbc);
                  location.require(jdbc);
                  Runnable relax = () -> own.replyLimit().relax(jdbc, limits.operatorReply());
                  R result =
                      PassThroughException.wrapping(
                          work, new SqlStoreReader(jdbc, dialect, bounded, relax));
                  earlyCommit.commit(jdbc);
                  return result;
                }));
  }

  private <R> R run(String operation, Function<Jdbc, R> work) {
    return own.runEnlisted(dialect, operation, work);
  }
}
