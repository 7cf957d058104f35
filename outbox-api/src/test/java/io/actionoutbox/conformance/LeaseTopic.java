package io.actionoutbox.conformance;

import static io.actionoutbox.Deduplicate.UNTIL_STARTED;
import static io.actionoutbox.Outcome.snooze;
import static io.actionoutbox.conformance.Job.job;
import static io.actionoutbox.conformance.Job.trigger;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.Outcome;
import io.actionoutbox.ops.ActionDetail;
import io.actionoutbox.ops.ActionStatus;
import io.actionoutbox.ops.LaneStatus;
import io.actionoutbox.ops.SinkStatus.Totals;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Leases are renewed while a node lives, and fence it off once they are lost. */
abstract class LeaseTopic extends Topic {
  @Test
  void aHandlerThatOutlivesManyLeasesRunsOnce() {
    Node node = rig.node().workers(1).pollingEvery(ofHours(1)).start();
    start();
    Gate gate = running(node, job("a1"));
    rig.elapse(Rig.LEASE.multipliedBy(4));
    assertThat(lane(node, "a"))
        .returns(LaneStatus.State.RUNNING, LaneStatus::state)
        .returns(node.name, LaneStatus::node);
    assertThat(lane(node, "a").until()).isAfter(rig.clock.now());

    gate.open();
    rig.run();
    assertCalls("a1");
    assertAllSettled(node);
  }

  @Test
  void aLeaseIsRenewedWhileItsSinkIsPaused() {
    Node node = start();
    Node other = start();
    Gate gate = running(node, job("a1"));
    other.admin.pause(Job.SINK);
    rig.elapse(Rig.LEASE.multipliedBy(2));
    other.admin.resume(Job.SINK);
    other.run();
    gate.open();
    rig.run();
    assertCalls("a1");
  }

  @Test
  void aNodeWhoseClockJumpsAheadTakesOverNoLiveLeaseAndRunsNothingEarly() {
    Node node = start();
    Node hasty = start();
    running(node, job("a1"));
    node.enqueue(job("b1"), after(ofMinutes(1)));
    hasty.run();
    hasty.host.runAhead(ofMinutes(10));
    hasty.run();
    assertCalls("a1");
  }

  @Test
  void aDeadNodesActionIsRepeatedWhenItsLeaseEndsAndSpendsNoAttempt() {
    Node node = start();
    Node other = start();
    running(node, job("a1"));
    node.enqueue("a2");
    node.crash();
    other.runAfter(Rig.LEASE.minusSeconds(1));
    assertCalls("a1");

    other.runAfter(ofSeconds(1));
    assertCalls("a1", "a1", "a2");
    assertThat(receiver.calls()).extracting(Call::attempt).containsOnly(1);
    assertThat(status(other).totals()).isEqualTo(new Totals(2, 0, 2, 0, 0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"delivered", "retryable", "permanent", "snooze"})
  void aFormerHoldersLateResultChangesNothing(String late) {
    Map<String, Outcome> outcomes =
        Map.of(
            "delivered",
            Outcome.delivered(),
            "retryable",
            FAILURE,
            "permanent",
            REJECTION,
            "snooze",
            snooze(BACKOFF));
    Node frozen = start();
    Node other = start();
    Gate former = running(frozen, job("a1")).ignoringInterrupts();
    Gate present = receiver.hold("a1");
    other.enqueue("a2");
    other.runAfter(Rig.LEASE);
    ActionDetail before = detail(other, "a1");

    former.open(outcomes.get(late));
    frozen.run();
    assertThat(detail(other, "a1")).isEqualTo(before);
    assertThat(lane(other, "a").node()).isEqualTo(other.name);

    present.open();
    rig.run();
    assertCalls("a1", "a1", "a2");
    assertThat(status(other).totals()).isEqualTo(new Totals(2, 0, 2, 0, 0));
    assertThat(receiver.takeOverlaps()).containsExactly("a1");
  }

  @Test
  void aSettledActionNeverComesBackThoughItsLaneIsInUseAgain() {
    Node frozen = start();
    Node other = start();
    running(frozen, job("a1")).open(FAILURE);
    other.runAfter(Rig.LEASE);
    Gate gate = running(other, job("a2"));

    frozen.run();
    rig.elapse(BACKOFF);
    assertThat(action(other, "a1").status()).isEqualTo(ActionStatus.DELIVERED);
    assertThat(action(other, "a2").status()).isEqualTo(ActionStatus.IN_FLIGHT);
    gate.open();
    rig.run();
    assertCalls("a1", "a1", "a2");
  }

  @Test
  void aNodeThatWakesAfterItsLeaseStartsNothingThatItHadClaimed() {
    Node frozen = start();
    Node other = start();
    frozen.enqueue("a1", "a2", "b1");
    frozen.runOnePass();
    other.runAfter(Rig.LEASE);
    frozen.run();
    assertCallsInAnyOrder("a1", "a2", "b1");
    assertThat(receiver.calls()).extracting(Call::node).containsOnly(other);
  }

  @Test
  void aWorkerStopsItsRunWhenTheLeaseRanOutDuringACall() {
    Node frozen = start();
    Node other = start();
    warmUp(frozen);
    Gate gate = receiver.hold("a1");
    frozen.enqueue("a1", "a2", "a3");
    frozen.run();
    other.runAfter(Rig.LEASE);
    gate.open();
    frozen.run();
    assertThat(receiver.namesIn("a")).containsExactly("a1", "a1", "a2", "a3");
    assertThat(receiver.takeOverlaps()).containsExactly("a1", "a2", "a3");
  }

  @Test
  void aResultIsKeptWhenItsLeaseRanOutButNobodyTookOver() {
    Node node = start();
    running(node, job("a1")).open();
    node.runAfter(Rig.LEASE.multipliedBy(3));
    assertCalls("a1");
    assertAllSettled(node);
  }

  @Test
  void aCrashRepeatsOnlyTheCallThatASlowHandlerWasIn() {
    Node node = start();
    warmUp(node);
    Gate first = receiver.hold("a1");
    receiver.hold("a2");
    node.enqueue("a1", "a2", "a3");
    node.run();
    rig.elapse(ofSeconds(1));
    first.open();
    node.run();
    node.crash();

    start().runAfter(Rig.LEASE);
    assertThat(receiver.namesIn("a")).containsExactly("a1", "a2", "a2", "a3");
  }

  @Test
  void whatARunFinishedBeforeAHangingCallIsStoredMeanwhile() {
    Node node = start();
    warmUp(node);
    receiver.hold("a3");
    node.enqueue("a1", "a2", "a3");
    node.run();
    rig.elapse(Rig.LEASE);
    node.crash();

    start().runAfter(Rig.LEASE);
    assertThat(receiver.namesIn("a")).containsExactly("a1", "a2", "a3", "a3");
  }

  @Test
  void untilStartedNeverRewritesAnActionThatADeadNodeMayHaveStarted() {
    Node node = start(UNTIL_STARTED);
    Node other = start(UNTIL_STARTED);
    running(node, trigger("a1"));
    node.crash();
    other.admin.pause(Job.SINK);
    other.runAfter(Rig.LEASE);
    other.enqueue(trigger("a2"));
    other.admin.resume(Job.SINK);
    other.run();
    assertCalls("a1", "a1", "a2");
  }
}
