package io.actionoutbox.engine;

import io.actionoutbox.ActionSink;
import io.actionoutbox.Deduplicate;
import io.actionoutbox.spi.LockedSink;
import io.actionoutbox.spi.Outlook;
import io.actionoutbox.spi.Times;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One short transaction under a sink's lock: admit, settle, take back, claim, sweep. */
final class Pass {
  static final int SWEEP_LIMIT = 500;

  private final Node node;
  private final ActionSink<?> sink;
  private final Crew crew;
  private final Plan plan;
  private @Nullable Claim claim;

  /**
   * What a pass may do beyond admitting and settling.
   *
   * @param admitsFirst whether to hold off claiming while duplicates may be waiting for admission
   */
  record Plan(int claimLimit, @Nullable String onlyLane, boolean admitsFirst, boolean sweeps) {}

  /**
   * What a committed pass did.
   *
   * @param moreToAdmit whether it left triggers or due actions for the next
   */
  record Done(
      ClockReading clock,
      Map<Run, Settlement.Fate> fates,
      List<Run> claimed,
      boolean moreToAdmit,
      boolean putOffClaim,
      boolean moreToSweep,
      Outlook outlook,
      Report report) {}

  private Pass(Node node, ActionSink<?> sink, Crew crew, Plan plan) {
    this.node = node;
    this.sink = sink;
    this.crew = crew;
    this.plan = plan;
  }

  static Done run(Node node, ActionSink<?> sink, Crew crew, Plan plan) {
    Pass pass = new Pass(node, sink, crew, plan);
    try {
      return node.store().locked(sink.name(), pass::underLock);
    } catch (RuntimeException | Error e) {
      if (pass.claim != null) {
        pass.claim.abandon();
      }
      throw e;
    }
  }

  private Done underLock(LockedSink store) {
    long before = node.now();
    Ledger ledger = new Ledger(store);
    ClockReading clock = new ClockReading(before, ledger.now(), node.now());
    int batchSize = node.settings().batchSize();

    Admission.Remainder remainder = Admission.run(ledger, batchSize);
    HeldTriggers held = new HeldTriggers(ledger, node.eventOrder());
    Map<Run, Settlement.Fate> fates = settle(ledger, held, clock);
    LostLeases.takeBack(ledger, sink.laneOrder(), held, batchSize);
    held.decide();

    // A claim now would turn duplicates that are still waiting for admission into runs of their
    // own.
    boolean repeatable = remainder.repeatable() || sink.deduplicate() != Deduplicate.UNTIL_CLEANUP;
    boolean putOff = plan.admitsFirst() && remainder.more() && repeatable;
    List<Run> claimed = List.of();
    if (!putOff && !node.isStopping()) {
      claim = new Claim(ledger, node, sink, crew.pace());
      claimed = claim.take(crew.room().atMost(plan.claimLimit()), plan.onlyLane(), clock);
    }
    // A trigger that is not admitted yet must still find the action that it duplicates.
    boolean moreToSweep = plan.sweeps() && (remainder.more() || sweep(ledger));
    ledger.close();
    return new Done(
        clock,
        fates,
        claimed,
        remainder.more(),
        putOff,
        moreToSweep,
        store.outlook(node.ability(sink)),
        ledger.report());
  }

  private Map<Run, Settlement.Fate> settle(Ledger ledger, HeldTriggers held, ClockReading clock) {
    Map<Run, Run.Snapshot> snapshots = crew.snapshots();
    ledger.lanes().load(snapshots.keySet().stream().map(Run::lane).toList());
    Settlement settlement =
        new Settlement(ledger, sink.laneOrder(), held, clock, node.settings().lease());
    Map<Run, Settlement.Fate> fates = new HashMap<>();
    snapshots.forEach((run, snapshot) -> fates.put(run, settlement.settle(run, snapshot)));
    crew.running()
        .forEach(
            (run, action) -> {
              if (fates.getOrDefault(run, Settlement.Fate.LOST) != Settlement.Fate.LOST) {
                held.stillRunning(run.token(), action.key());
              }
            });
    ledger.report().lostLeases(Collections.frequency(fates.values(), Settlement.Fate.LOST));
    return fates;
  }

  private boolean sweep(Ledger ledger) {
    List<Long> expired =
        ledger.flushed().delivered(ledger.now() - Times.of(sink.retention()), SWEEP_LIMIT);
    ledger.flushed().deleteActions(expired);
    return expired.size() == SWEEP_LIMIT;
  }
}
