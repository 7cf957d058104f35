package io.actionoutbox.jpa;

import io.actionoutbox.spi.Ability;
import io.actionoutbox.spi.Outlook;
import io.actionoutbox.spi.State;
import io.actionoutbox.spi.Times;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * The fronts of a sink's queues. Each query sorts by all the columns of its index, the constant
 * ones too: H2 sorts in memory otherwise, and PostgreSQL could walk the primary key instead.
 */
record Queues(Dialect dialect, String sink) {

  /** {@code NEW} rows all have a {@code settled_at} of 0, so this is id order. */
  Sql fresh(Sql columns, int limit) {
    return bySettling(columns, ActionRows.is(State.NEW), limit);
  }

  Sql delivered(Sql columns, long time, int limit) {
    return bySettling(
        columns, Sql.of("? and settled_at <= ?", ActionRows.is(State.DELIVERED), time), limit);
  }

  Sql due(Sql columns, State state, long time, int limit) {
    return Sql.of(
        "select ? from ? where sink = ? and ? and due_at <= ? order by sink, state, due_at, id limit ?",
        columns,
        dialect.via("outbox_action", "outbox_action_due"),
        sink,
        ActionRows.is(state),
        time,
        limit);
  }

  Sql dueLanes(Sql columns, Ability ability, long time, int limit) {
    return Sql.of(
        """
        select ? from ? where sink = ? and due_at <= ? and head_version <= ? and suspicion <= ? \
        order by sink, due_at, turn limit ?""",
        columns,
        dialect.via("outbox_lane", "outbox_lane_due"),
        sink,
        time,
        ability.version(),
        ability.suspicion(),
        limit);
  }

  /** The lower bound skips the lanes without a lease, which some databases sort first. */
  Sql expiredLanes(Sql columns, long time, int limit) {
    return Sql.of(
        "select ? from ? where sink = ? and lease_expires_at between 0 and ? order by sink, lease_expires_at limit ?",
        columns,
        dialect.via("outbox_lane", "outbox_lane_lease"),
        sink,
        time,
        limit);
  }

  /** One row for {@link #readOutlook}, if the sink is declared. */
  Sql outlook(Ability ability) {
    long ever = Times.NEVER - 1;
    return Sql.of(
        """
        select sink, ? as clock, paused, (?) as first_new, (?) as next_scheduled, (?) as next_lane, \
        (?) as next_expiry, (?) as oldest_delivered from outbox_sink where sink = ?""",
        dialect.clock(),
        fresh(Sql.of("id"), 1),
        due(Sql.of("due_at"), State.SCHEDULED, ever, 1),
        dueLanes(Sql.of("due_at"), ability, ever, 1),
        expiredLanes(Sql.of("lease_expires_at"), ever, 1),
        delivered(Sql.of("settled_at"), ever, 1),
        sink);
  }

  static Outlook readOutlook(ResultSet row) throws SQLException {
    return new Outlook(
        row.getString(1),
        row.getLong(2),
        row.getBoolean(3),
        row.getObject(4) != null,
        timeOrNever(row, 5),
        timeOrNever(row, 6),
        timeOrNever(row, 7),
        timeOrNever(row, 8));
  }

  static long timeOrNever(ResultSet row, int column) throws SQLException {
    long time = row.getLong(column);
    return row.wasNull() ? Times.NEVER : time;
  }

  private Sql bySettling(Sql columns, Sql condition, int limit) {
    return Sql.of(
        "select ? from ? where sink = ? and ? order by sink, state, settled_at, id limit ?",
        columns,
        dialect.via("outbox_action", "outbox_action_settled"),
        sink,
        condition,
        limit);
  }
}
