package io.actionoutbox.simulation;

import io.actionoutbox.Deduplicate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What producers, handlers and operators saw. Every time is in microseconds, and none is shared.
 */
final class History {
  static final long NEVER = Long.MAX_VALUE;

  final Map<Long, Trigger> triggers = new LinkedHashMap<>();
  final List<Call> calls = new ArrayList<>();
  final List<Fault> faults = new ArrayList<>();
  final List<Change> changes = new ArrayList<>();

  /** One enqueued payload. If it becomes an action, that action has its id. */
  static final class Trigger {
    long id;
    long transaction;
    String sink;
    String lane;
    String key;
    Deduplicate mode;
    int version;
    long enqueuedAt;
    long delay;
    long committedAt = NEVER;

    /** Whether the guarantees put it ahead of the other. */
    boolean precedes(Trigger other) {
      return transaction == other.transaction ? id < other.id : committedAt < other.enqueuedAt;
    }

    @Override
    public String toString() {
      return "trigger %s (%s/%s/%s, %s, enqueued %s, delay %s, committed %s)"
          .formatted(id, sink, lane, key, mode, enqueuedAt, delay, committedAt);
    }
  }

  enum Ending {
    DELIVERED,
    FAILED,
    REFUSED,
    SNOOZED,
    CRASHED
  }

  /** One handler call. */
  static final class Call {
    long action;
    long payloadOf;
    String idempotencyKey;
    int attempt;
    int node;
    int nodeVersion;
    long startedAt;
    long endedAt = NEVER;
    long interruptedAt = NEVER;
    Ending ending = Ending.CRASHED;

    /** When its result was decided, even if it ran on. */
    long decidedAt() {
      return Math.min(endedAt, interruptedAt);
    }

    @Override
    public String toString() {
      return "call of action %s (attempt %s, node %s, %s to %s, %s)"
          .formatted(action, attempt, node, startedAt, endedAt, ending);
    }
  }

  /** A span in which a node was dead, frozen or cut off from the store. */
  record Fault(int node, long from, long to) {}

  enum Kind {
    DEAD_LETTERED,
    REPLAYED,
    REMOVED,
    HURRIED
  }

  /**
   * What happened to an action apart from its calls.
   *
   * @param uncalled whether it was dead-lettered with no word from its handler
   */
  record Change(long action, Kind kind, long at, boolean uncalled) {}
}
