package io.actionoutbox.jpa.dialect;

import static io.actionoutbox.jpa.dialect.PostgresArrays.array;
import static io.actionoutbox.jpa.dialect.PostgresArrays.update;

import io.actionoutbox.OutboxUnavailableException;
import io.actionoutbox.jpa.rows.ActionRows;
import io.actionoutbox.jpa.rows.IntakeRows;
import io.actionoutbox.jpa.rows.KeyHolderQuery;
import io.actionoutbox.jpa.rows.LaneRows;
import io.actionoutbox.jpa.rows.SinkRows;
import io.actionoutbox.jpa.rows.StoredSink;
import io.actionoutbox.jpa.sql.ColumnSet;
import io.actionoutbox.jpa.sql.Jdbc;
import io.actionoutbox.jpa.sql.Sql;
import io.actionoutbox.jpa.sql.StoreFailures;
import io.actionoutbox.spi.ActionRow;
import io.actionoutbox.spi.KeyProbe;
import io.actionoutbox.spi.LaneRow;
import io.actionoutbox.spi.State;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * PostgreSQL. A collection is one array parameter, however large.
 *
 * <p>A queue's statistics are always stale and there are no index hints. So the store's own
 * transactions rule out table scans and sorts, and each query is written to fit just one index.
 */
final class PostgresDialect extends Dialect {
  private static final Sql BEGIN =
      Sql.of(
          """
          set transaction isolation level read committed; \
          select set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true), \
          set_config('enable_sort', 'off', true), set_config('enable_incremental_sort', 'off', true), \
          set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true)""");

  private static final String CLOCK = "(date_part('epoch', clock_timestamp()) * 1000000)::bigint";

  /**
   * Resolves the table's name through the search path, as every other statement does. A transaction
   * notices another's DDL only when it locks a table, which to_regclass does not. Reading pg_class
   * does, and a pool may lend a connection whose transaction began before the migration.
   */
  private static final String ACTION_TABLE =
      """
      (select quote_ident(current_database()) || '.' || (pg_identify_object(tableoid, oid, 0)).identity \
      from pg_class where oid = to_regclass('outbox_action'))""";

  /**
   * An insert takes this lock before it draws an id, and keeps it until its commit is visible. A
   * prepared transaction has no process.
   */
  private static final Sql INTAKE_WRITERS =
      Sql.of(
          """
          select virtualtransaction, pid is null from pg_locks \
          where relation = to_regclass('outbox_intake') and mode = 'RowExclusiveLock' \
          and pid is distinct from pg_backend_pid()""");

  private static final String LOCK_NOT_AVAILABLE = "55P03";
  private static final String ACTIVE_TRANSACTION = "25001";
  private static final String NO_ACTIVE_TRANSACTION = "25P01";

  @Override
  public DatabaseProduct product() {
    return DatabaseProduct.POSTGRESQL;
  }

  @Override
  public Sql actionTable() {
    return Sql.of(ACTION_TABLE);
  }

  @Override
  public void beginRead(Jdbc jdbc) {
    jdbc.execute(BEGIN);
  }

  @Override
  public <R> R withSinkLock(
      Jdbc jdbc, String sink, LockLimits limits, Function<Optional<StoredSink>, R> work) {
    String silence = Long.toString(limits.silence().toMillis());
    // The TCP time-out covers a holder that freezes while the server is sending it rows.
    jdbc.execute(
        Sql.of(
            """
            ?, set_config('idle_in_transaction_session_timeout', ?, true), \
            set_config('tcp_user_timeout', ?, true), set_config('lock_timeout', ?, true); \
            select from outbox_lock where sink = ? for update""",
            BEGIN,
            silence,
            silence,
            Long.toString(limits.lockWait().toMillis()),
            sink));
    return work.apply(jdbc.first(sinkRow(sink), SinkRows::read));
  }

  @Override
  public Sql sinks() {
    return Sql.of(
        """
        outbox_lock join lateral (select * from outbox_sink s where s.sink = outbox_lock.sink \
        order by revision desc limit 1) newest using (sink)""");
  }

  /** A transaction may get another name when it is prepared, so with one of those none can tell. */
  @Override
  public Optional<List<String>> intakeWriters(Jdbc jdbc) {
    Map<String, Boolean> prepared =
        jdbc.map(List.of(INTAKE_WRITERS), row -> row.getString(1), row -> row.getBoolean(2));
    return prepared.containsValue(true)
        ? Optional.empty()
        : Optional.of(List.copyOf(prepared.keySet()));
  }

  @Override
  public String orderedIntakeId() {
    return "id + 0";
  }

  @Override
  void copyFromIntake(Jdbc jdbc, List<ActionRow> actions) {
    // The limit keeps this a look-up for each id, whatever the statistics say.
    String select =
        """
        select changed.*, %s from (?) changed, lateral (select * from outbox_intake i \
        where i.id = changed.id limit 1) moved"""
            .formatted(IntakeRows.MOVED);
    perChunk(
            actions,
            rows -> insertMoved(Sql.of(select, PostgresArrays.source(ActionRows.PROGRESS, rows))))
        .forEach(jdbc::execute);
  }

  @Override
  public void moveAlike(Jdbc jdbc, List<ActionRow> delivered) {
    jdbc.execute(
        Sql.of(
            "with moved as (delete ? returning *) ?",
            fromIntake(ids(delivered)),
            insertAlike(delivered.get(0), Sql.of("from moved"))));
  }

  @Override
  public void limitIdleTime(Jdbc jdbc, LockLimits limits) {
    jdbc.execute(
        Sql.of(
            "select set_config('idle_in_transaction_session_timeout', ?, true)",
            Long.toString(limits.silence().toMillis())));
  }

  /** A savepoint takes no snapshot, so a pass can still choose its isolation level afterwards. */
  @Override
  public boolean isInXaTransaction(Jdbc jdbc) {
    if (jdbc.call(PostgresDialect::driverReportsTransaction)) {
      return true;
    }
    try {
      jdbc.execute(Sql.of("savepoint outbox_check; release savepoint outbox_check"));
      return true;
    } catch (OutboxUnavailableException e) {
      if (StoreFailures.isSqlError(e, cause -> NO_ACTIVE_TRANSACTION.equals(cause.getSQLState()))) {
        return false;
      }
      throw e;
    }
  }

  /**
   * The driver refuses this setter in a transaction, without a round trip. Any other answer proves
   * nothing, since a wrapper may refuse or skip the call by itself.
   */
  private static boolean driverReportsTransaction(Connection connection) {
    try {
      connection.setReadOnly(connection.isReadOnly());
      return false;
    } catch (SQLException refusal) {
      return ACTIVE_TRANSACTION.equals(refusal.getSQLState());
    }
  }

  @Override
  public boolean isContention(SQLException failure) {
    return "40001".equals(failure.getSQLState())
        || LOCK_NOT_AVAILABLE.equals(failure.getSQLState());
  }

  @Override
  public Sql clock() {
    return Sql.of(CLOCK);
  }

  @Override
  public Sql withIndex(String table, String index) {
    return Sql.of(table);
  }

  @Override
  public Sql upsert(ColumnSet<?> table, Sql source) {
    return insertOnConflict(table, source);
  }

  @Override
  public Sql declare(String sink) {
    return Sql.of(
        """
        insert into outbox_lock (sink) values (?) on conflict do nothing; \
        insert into outbox_sink (sink) select ? where not exists (?) on conflict do nothing""",
        sink,
        sink,
        sinkRow(sink));
  }

  @Override
  public <T> List<List<T>> chunks(Collection<T> items) {
    return items.isEmpty() ? List.of() : List.of(List.copyOf(items));
  }

  @Override
  public Sql in(String column, List<?> values) {
    return Sql.of(column + " = any (?)", array(values.get(0).getClass(), values, value -> value));
  }

  @Override
  public <T> Sql insertSource(ColumnSet<T> table, List<T> rows) {
    return PostgresArrays.source(table, rows);
  }

  @Override
  public void updateProgress(Jdbc jdbc, Collection<ActionRow> actions) {
    perChunk(actions, PostgresArrays::updateProgress).forEach(jdbc::execute);
  }

  @Override
  public Sql updateLanes(String sink, List<LaneRow> lanes) {
    return Sql.of(
        "? and ?", update(LaneRows.of(sink), lanes), unindexedEquals("stored.sink", sink));
  }

  @Override
  public Sql lanesForProducer(String sink, List<String> names) {
    return Sql.of(
        "select ? from outbox_lanes(?, ?)",
        LaneRows.COLUMNS,
        sink,
        array(String.class, names, name -> name));
  }

  @Override
  public Sql deadLetters(String index) {
    return Sql.of("outbox_dead");
  }

  @Override
  public boolean indexesCauses() {
    return true;
  }

  @Override
  public void syncDeadLetters(Jdbc jdbc, List<Long> ids) {
    if (!ids.isEmpty()) {
      jdbc.execute(
          Sql.of(
              "delete from outbox_dead where ?; insert into outbox_dead (?) select ? from outbox_action where ? and ?",
              in("id", ids),
              ActionRows.COLUMNS,
              ActionRows.COLUMNS,
              in("id", ids),
              ActionRows.is(State.DEAD)));
    }
  }

  @Override
  public void syncAllDeadLetters(Jdbc jdbc, String sink) {
    Sql stored =
        Sql.of(
            "select id from outbox_action where sink = ? and ?", sink, ActionRows.is(State.DEAD));
    Sql copied = Sql.of("select id from outbox_dead where sink = ? and id > 0", sink);
    syncDeadLetters(
        jdbc,
        jdbc.list(
            Sql.of(
                "select id from (? union all ?) ids group by id having count(*) = 1",
                stored,
                copied),
            row -> row.getLong(1)));
  }

  /** The index is partial: a leased lane is never due, so a claim writes no entry for it. */
  @Override
  public Sql inDueIndex() {
    return Sql.of("lease_expires_at is null");
  }

  @Override
  public Sql perVersion(Jdbc jdbc, String sink, int highest, Function<Object, Sql> query) {

    return Sql.of(
        """
        with recursive versions (number) as (select ?::integer union all \
        select (select head_version from outbox_lane where ? and sink = ? and head_version between ? and number - 1 \
        order by sink desc, head_version desc limit 1) from versions where number is not null) \
        select lanes.* from versions, lateral (?) lanes""",
        highest,
        inDueIndex(),
        sink,
        -highest,
        query.apply(Sql.of("versions.number")));
  }

  @Override
  public Sql inLanes(String sink, List<String> lanes, long from, long to, int perLane) {
    return Sql.of(
        "select head.* from unnest(?) wanted (name), lateral (?) head",
        array(String.class, lanes, lane -> lane),
        inLane(sink, Sql.of("wanted.name"), from, to, perLane));
  }

  @Override
  public Sql holders(KeyHolderQuery lookup, List<KeyProbe> probes) {
    List<KeyProbe> inLanes = lookup.inLane() ? probes : List.of();
    return Sql.of(
        "select ? from " + lookup.table() + "_holders(?, ?, ?, ?, ?, ?, ?)",
        lookup.columns(),
        lookup.sink(),
        array(String.class, probes, KeyProbe::key),
        array(String.class, inLanes, KeyProbe::lane),
        array(Integer.class, inLanes, probe -> ActionRows.laneHash(probe.lane())),
        lookup.firstStateCode(),
        lookup.lastStateCode(),
        lookup.scope().limit());
  }
}
