package io.actionoutbox.engine;

import io.actionoutbox.LaneOrder;
import io.actionoutbox.ops.DeadLetterReason;
import io.actionoutbox.spi.ActionRow;
import io.actionoutbox.spi.Cause;
import io.actionoutbox.spi.LaneRow;
import io.actionoutbox.spi.Lease;
import io.actionoutbox.spi.Progress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Takes back the lanes of nodes that died or froze, and makes suspects of what they had claimed.
 */
final class LostLeases {
  private static final int STRIKES = 3;
  private static final Problem CRASH_LOOP =
      Problem.said("Three times, a node died or froze while this action was its only suspect");

  /** Keeps a read small however deep the lanes are, and still covers most runs at once. */
  private static final int FIRST_READ = 4;

  private LostLeases() {}

  static void takeBack(Ledger ledger, LaneOrder order, HeldTriggers held, int batchSize) {
    List<LaneRow> expired = ledger.lanes().expired(batchSize);
    Map<String, List<ActionRow>> claimed = claimedIn(ledger, expired);
    for (LaneRow lane : expired) {
      Lease lease = Objects.requireNonNull(lane.lease());
      for (ActionRow action : claimed.getOrDefault(lane.name(), List.of())) {
        Progress suspect = Moves.leaseLost(action.progress(), lease.soleSuspect());
        if (suspect.strikes() < STRIKES) {
          ledger.move(action, suspect);
        } else {
          Cause cause = new Cause(DeadLetterReason.CRASH_LOOP, CRASH_LOOP.summary());
          ledger.fail(
              action,
              Moves.dead(suspect, suspect.attempts(), ledger.now(), cause),
              CRASH_LOOP,
              order);
        }
      }
      held.leaseChanged(lease);
      ledger.lanes().endLease(lane.name(), false);
      ledger.report().tookOverFrom(lease.node());
    }
  }

  private static Map<String, List<ActionRow>> claimedIn(Ledger ledger, List<LaneRow> lanes) {
    Map<String, List<ActionRow>> claimed = new HashMap<>();
    List<String> unread = lanes.stream().map(LaneRow::name).toList();
    for (int depth = FIRST_READ; !unread.isEmpty(); depth *= FIRST_READ) {
      Map<String, List<ActionRow>> read =
          ledger.flushed().heads(unread, depth).stream()
              .filter(ledger.lanes()::isClaimed)
              .collect(Collectors.groupingBy(ActionRow::lane));
      claimed.putAll(read);
      int full = depth;
      unread =
          unread.stream()
              .filter(lane -> read.getOrDefault(lane, List.of()).size() == full)
              .toList();
    }
    return claimed;
  }
}
