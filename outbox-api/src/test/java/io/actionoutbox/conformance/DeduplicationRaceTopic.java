package io.actionoutbox.conformance;

import static io.actionoutbox.Deduplicate.UNTIL_STARTED;
import static io.actionoutbox.Deduplicate.WHILE_PENDING;
import static io.actionoutbox.conformance.Job.job;
import static io.actionoutbox.conformance.Job.sink;
import static io.actionoutbox.conformance.Job.trigger;
import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.Deduplicate;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Triggers that race a claim, a run or its settling. A trigger is absorbed or run, never gone. */
abstract class DeduplicationRaceTopic extends Topic {

  @ParameterizedTest(name = "seen by another node: {0}")
  @ValueSource(booleans = {false, true})
  void tenTriggersDuringARunGiveOneMoreUnderUntilStarted(boolean elsewhere) {
    Node node = start(UNTIL_STARTED);
    Node producer = elsewhere ? start(UNTIL_STARTED) : node;
    Gate gate = running(node, trigger("a-first"));
    for (int i = 0; i < 10; i++) {
      assertThat(producer.enqueue(trigger("a" + i)).absorbed()).isEqualTo(i == 0 ? 0 : 1);
      if (i % 3 == 0) {
        producer.run();
      }
    }
    producer.run();
    gate.open();
    rig.run();
    assertCalls("a-first", "a9");
    assertAllSettled(node);
  }

  @ParameterizedTest(name = "{0}, seen by another node: {1}")
  @CsvSource({
    "WHILE_PENDING, false",
    "WHILE_PENDING, true",
    "UNTIL_STARTED, false",
    "UNTIL_STARTED, true"
  })
  void aTriggerAfterTheHandlerReturnedRunsThoughTheResultWasNotStored(
      Deduplicate mode, boolean elsewhere) {
    Node node = start(mode);
    Node producer = elsewhere ? start(mode) : node;
    Gate gate = running(node, trigger("a1"));
    rig.elapse(A_WHILE);
    gate.open();

    producer.enqueue(trigger("a2"));
    producer.runUntil(() -> false);
    producer.run();
    rig.run();
    assertCalls("a1", "a2");
    assertAllSettled(node);
  }

  @ParameterizedTest
  @EnumSource(names = {"WHILE_PENDING", "UNTIL_STARTED"})
  void aTriggerThatSawAPendingJobButCommitsAfterItRuns(Deduplicate mode) {
    Node node = start(mode);
    node.enqueue(trigger("a1"));
    Runnable commit = enqueueForLater(node, trigger("a2"));
    node.run();
    assertCalls("a1");

    commit.run();
    node.run();
    assertCalls("a1", "a2");
  }

  @Test
  void aTriggerThatSawADeadLetterButCommitsAfterTheDiscardRuns() {
    Node node = start();
    long letter = deadLetter(node, trigger("a1"));
    Runnable commit = enqueueForLater(node, trigger("a2"));
    node.admin.discard(letter);
    commit.run();
    node.run();
    assertCalls("a1", "a2");
  }

  @Test
  void aLowerIdThatCommitsAfterItsDuplicateWasDeliveredIsAbsorbed() {
    Node node = start();
    Runnable commit = enqueueForLater(node, trigger("a-late"));
    node.enqueue(trigger("a1"));
    node.run();
    commit.run();
    node.run();
    assertCalls("a1");
    assertAllSettled(node);
  }

  @Test
  void aLowerIdThatCommitsLastGivesItsPayloadToTheWaitingAction() {
    Node node = start(UNTIL_STARTED);
    Gate gate = running(node, job("a0"));
    Runnable commit = enqueueForLater(node, trigger("a-late"));
    node.enqueue(trigger("a1"));
    node.run();
    commit.run();
    node.run();
    gate.open();
    node.run();
    assertCalls("a0", "a-late");
  }

  @Test
  void aTriggerThatCommitsDuringTheClaimingPassGetsARunWithItsPayload() {
    Node node = start(UNTIL_STARTED);
    node.enqueue(trigger("a1"));
    if (rig.fixture.allowsCommitsDuringAPass()) {
      node.store.beforeNextCommit(
          () -> Threads.result(rig.threads.background(() -> node.enqueue(trigger("a2")))));
    } else {
      node.runOnePass();
      node.enqueue(trigger("a2"));
    }
    node.run();
    assertCalls("a1", "a2");
  }

  @Test
  void aTriggerBetweenTheClaimAndTheCallGetsARunWithItsPayload() {
    Node node = start(UNTIL_STARTED);
    Node other = start(UNTIL_STARTED);
    node.enqueue(trigger("a1"));
    node.runOnePass();
    other.enqueue(trigger("a2"));
    other.run();
    rig.run();
    assertCalls("a1", "a2");
  }

  @Test
  void eachTriggerDuringOneRunFollowsItsOwnMode() {
    Node node = start();
    Gate gate = running(node, trigger("a1"));
    node.enqueue(trigger("a-cleanup"));
    node.enqueue(trigger("a-pending"), as(WHILE_PENDING));
    node.enqueue(trigger("a-started"), as(UNTIL_STARTED));
    node.run();
    rig.elapse(A_WHILE);
    gate.open();
    node.run();
    assertCalls("a1", "a-started");
    assertAllSettled(node);
  }

  @ParameterizedTest
  @EnumSource
  void duplicatesThatSpanSeveralBatchesStillRunOnce(Deduplicate mode) {
    Node node = rig.node().batchSize(2).start(sink().deduplicate(mode));
    node.enqueue(Collections.nCopies(9, job("a1")));
    node.run();
    assertCalls("a1");
  }

  @Test
  void theLastRunOfAKeyHasItsNewestPayloadThoughTwoOfItsActionsWait() {
    Node node = start(UNTIL_STARTED);
    node.warmUp();
    Runnable commitLate = enqueueForLater(node, trigger("a-late"));
    Gate gate = receiver.hold("a0");
    node.enqueue(job("a0"), trigger("a1"));
    node.run();
    commitLate.run();
    node.run();
    gate.open(FAILURE);
    node.run();
    node.enqueue(trigger("a-newest"));
    node.runAfter(BACKOFF);
    assertThat(receiver.names()).endsWith("a-newest");
  }
}
