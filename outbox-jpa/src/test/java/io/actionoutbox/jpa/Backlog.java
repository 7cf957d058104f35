package io.actionoutbox.jpa;

import io.actionoutbox.spi.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Fills the tables with every kind of pile that a query could be tempted to walk. */
final class Backlog {
  static final long FUTURE = Times.NEVER - 1;

  private static final String ACTIONS =
      """
      insert into outbox_action (sink, deduplicate, handler_version, payload_bytes, enqueued_at, payload,
        state, action_key, lane, lane_hash, due_at, lane_position, queue_position, settled_at, source_id,
        dead_reason, dead_cause, first_position)
      select 'mail', 'UNTIL_CLEANUP', 1, 2, 1, '{}', %s, n from numbers order by n""";

  private Backlog() {}

  /** Seven piles of actions, two of lanes, and one each of failures and causes. */
  static void load(Database database, int pile) {
    List<String> statements =
        new ArrayList<>(
            List.of("create table numbers (n bigint)", "insert into numbers values (1)"));
    for (int count = 1; count < pile; count *= 2) {
      statements.add(
          "insert into numbers select n + %d from numbers where n + %d <= %d"
              .formatted(count, count, pile));
    }
    Stream.of(
            "4, 'hot', 'hot', 0, 1, n, null, n, 'hot', null, null",
            "4, concat('done', n), concat('done', n), 0, 1, n, null, n, concat('done', n), null, null",
            "5, 'hot', 'dead', 0, 1, n, null, n, 'hot', 'permanent', 'refused'",
            "3, 'wide', concat('wide', n), 2 * n, 1, n, n, 0, null, null, null",
            "3, concat('deep', n), 'deep', "
                + ActionRows.laneHash("deep")
                + ", 1, n, n, 0, null, null, null",
            "2, concat('later', n), 'later', 2, " + FUTURE + ", 0, null, 0, null, null, null",
            "1, 'burst', 'burst', "
                + ActionRows.laneHash("burst")
                + ", 1, 0, null, 0, null, null, null")
        .forEach(values -> statements.add(ACTIONS.formatted(values)));
    if (database.server().isPostgres()) {
      statements.add(
          "insert into outbox_dead (%1$s) select %1$s from outbox_action where state = 5"
              .formatted(ActionRows.COLUMNS.text()));
    }
    String lanes =
        "insert into outbox_lane (sink, lane, due_at, turn, head_version, suspicion, paused, halted_by) select 'mail', %s, 0, false, 0 from numbers";
    statements.add(lanes.formatted("concat('wide', n), " + Times.NEVER + ", n, 1"));
    statements.add(lanes.formatted("concat('newer', n), 1, n + " + pile + ", 2"));
    statements.add(
        "insert into outbox_failure (action_id, attempt, failed_at, detail) select n, 1, 1, 'refused' from numbers");
    statements.add(
        "insert into outbox_cause (sink, dead_reason, dead_cause, letters) select 'mail', 'permanent', concat('cause', n), n from numbers");
    statements.add("drop table numbers");
    Database.execute(database.url(), statements);
  }
}
