package io.actionoutbox.conformance;

import static io.actionoutbox.Deduplicate.UNTIL_STARTED;
import static io.actionoutbox.conformance.Job.job;
import static io.actionoutbox.conformance.Job.trigger;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.ops.LaneStatus;
import io.actionoutbox.ops.SinkStatus.Totals;
import org.junit.jupiter.api.Test;

/** Leases are renewed while a node lives, and taken over when it has died. */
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

  @Test
  void aCrashRepeatsOnlyTheCallThatASlowHandlerWasIn() {
    Node node = start();
    node.warmUp();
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
    node.warmUp();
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
    node.warmUp();
    receiver.hold("a-old");
    node.enqueue(job("a1"), job("a2"), job("a3"), job("a4"), job("a5"), trigger("a-old"));
    node.runThroughCallOf("a-old");
    node.crash();
    other.admin.pause(Job.SINK);
    other.runAfter(Rig.LEASE);
    other.enqueue(trigger("a-new"));
    other.admin.resume(Job.SINK);
    other.run();
    assertThat(receiver.names()).endsWith("a5", "a-old", "a-new");
  }

  @Test
  void aNodeWhoseStopwatchStoodStillTakesNoLeaseFromItself() {
    Node node = start();
    Gate gate = running(node, job("a1"));
    rig.clock.advance(ofMinutes(1));
    node.host.runAhead(ofMinutes(-1));
    node.run();
    gate.open();
    node.run();
    assertCalls("a1");
  }

  @Test
  void theFirstNodeBackFromALongOutageLeavesTheOthersTimeToRenew() {
    Node busy = start();
    Node first = start();
    Gate gate = running(busy, job("a1"));
    busy.store.goAway();
    first.store.goAway();
    rig.elapse(Rig.LEASE.multipliedBy(2));

    first.store.comeBack();
    first.runAfter(A_WHILE);
    first.runAfter(A_WHILE);
    busy.store.comeBack();
    rig.elapse(Rig.LEASE);
    gate.open();
    rig.run();
    assertCalls("a1");
    assertAllSettled(first);
  }

  @Test
  void aNodeThatDiedDuringAnOutageLosesItsLanesAFifthOfALeaseAfterIt() {
    Node dead = start();
    Node other = start();
    running(dead, job("a1"));
    dead.crash();
    other.store.goAway();
    rig.elapse(Rig.LEASE.multipliedBy(2));

    other.store.comeBack();
    other.runAfter(A_WHILE);
    assertCalls("a1");
    other.runAfter(Rig.LEASE.dividedBy(5));
    assertCalls("a1", "a1");
  }
}
