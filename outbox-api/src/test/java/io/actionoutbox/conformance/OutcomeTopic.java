package io.actionoutbox.conformance;

import static io.actionoutbox.Outcome.permanent;
import static io.actionoutbox.Outcome.retryAfter;
import static io.actionoutbox.Outcome.retryable;
import static io.actionoutbox.Outcome.snooze;
import static io.actionoutbox.conformance.Job.job;
import static io.actionoutbox.conformance.Job.sink;
import static io.actionoutbox.ops.DeadLetterFilter.where;
import static io.actionoutbox.ops.DeadLetterReason.ATTEMPTS_EXHAUSTED;
import static io.actionoutbox.ops.DeadLetterReason.PAYLOAD_POISON;
import static io.actionoutbox.ops.DeadLetterReason.PERMANENT;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.Delivery;
import io.actionoutbox.RetryPolicy;
import io.actionoutbox.ops.ActionDetail;
import io.actionoutbox.ops.ActionInfo;
import io.actionoutbox.ops.ActionStatus;
import io.actionoutbox.ops.DeadLetterGroup;
import io.actionoutbox.ops.Failure;
import io.actionoutbox.ops.SinkStatus.Totals;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each outcome does to its action: retries, backoff, snoozes and dead letters. */
abstract class OutcomeTopic extends Topic {
  @Test
  void theHandlerIsToldAllAboutItsAction() {
    Node node = start(sink().handler("handler", 7).timeout(ofHours(5)));
    Instant enqueuedAt = rig.clock.now();
    node.enqueue(new Job("text", "lane", "key"));
    Instant before = Instant.now();
    node.runAfter(ofMinutes(1));

    Delivery<Job> delivery = receiver.calls("text").get(0).delivery();
    assertThat(delivery)
        .returns("key", Delivery::key)
        .returns("key", Delivery::idempotencyKey)
        .returns("lane", Delivery::lane)
        .returns(1, Delivery::attempt)
        .returns(action(node, "key").id(), Delivery::actionId)
        .returns(Job.SINK, Delivery::sink)
        .returns(7, Delivery::handlerVersion)
        .returns(enqueuedAt, Delivery::enqueuedAt);
    assertThat(delivery.deadline().minus(ofHours(5))).isBetween(before, Instant.now());
  }

  @Test
  void theBackoffGrowsToItsCapAndAttemptsCountInTotal() {
    Node node = start(sink().retry(RetryPolicy.of(5, ofSeconds(10), 3, ofSeconds(100))));
    receiver.usually(call -> retryable("failure " + call.attempt()));
    node.enqueue("a1");
    node.run();
    int calls = 1;
    for (int wait : List.of(10, 30, 90, 100)) {
      assertThat(action(node, "a1").dueAt()).isEqualTo(rig.clock.now().plusSeconds(wait));
      node.runAfter(ofSeconds(wait - 1));
      assertThat(receiver.calls()).hasSize(calls);
      node.runAfter(ofSeconds(1));
      assertThat(receiver.calls()).hasSize(++calls);
    }
    node.runAfter(ofDays(1));

    assertThat(action(node, "a1"))
        .returns(ActionStatus.DEAD, ActionInfo::status)
        .returns(ATTEMPTS_EXHAUSTED, ActionInfo::reason)
        .returns(5, ActionInfo::attempts)
        .returns(null, ActionInfo::dueAt);
    assertThat(detail(node, "a1").failures())
        .isEqualTo(
            receiver.calls().stream()
                .map(
                    call ->
                        new Failure(call.attempt(), call.at(), "failure " + call.attempt(), null))
                .toList());
    assertThat(status(node).totals()).isEqualTo(new Totals(1, 0, 0, 4, 1));
  }

  @ParameterizedTest
  @CsvSource({"0, 100", "0.5, 75", "0.75, 62.5"})
  void jitterShortensTheWaitByUpToItsFraction(double random, double seconds) {
    RetryPolicy policy = RetryPolicy.of(2, ofSeconds(100), 1, ofSeconds(100)).withJitter(0.5);
    Node node = start(sink().retry(policy));
    node.host.random = random;
    receiver.answer("a1", FAILURE);
    node.enqueue("a1");
    node.run();
    assertThat(action(node, "a1").dueAt())
        .isEqualTo(rig.clock.now().plusMillis((long) (seconds * 1000)));
  }

  @Test
  void retryAfterReplacesTheBackoffAndSpendsAnAttempt() {
    Node node = start(sink().retry(RetryPolicy.of(2, BACKOFF, 2, BACKOFF).withJitter(1)));
    node.host.random = 0.5;
    receiver.usually(call -> retryAfter(ofHours(3), "slow down"));
    node.enqueue("a1");
    node.run();
    assertThat(action(node, "a1").dueAt()).isEqualTo(rig.clock.now().plus(ofHours(3)));

    node.runAfter(ofHours(3));
    assertThat(action(node, "a1").reason()).isEqualTo(ATTEMPTS_EXHAUSTED);
  }

  @Test
  void anAbsurdWaitFromAReceiverOverflowsNothing() {
    Node node = start();
    receiver.answer(
        "a1", retryAfter(ofSeconds(Long.MIN_VALUE), null), snooze(ofSeconds(Long.MAX_VALUE)));
    node.enqueue("a1", "b1");
    node.run();
    node.runAfter(ofDays(3650));
    assertCallsInAnyOrder("a1", "a1", "b1");
    assertThat(action(node, "a1").dueAt()).isAfter(rig.clock.now());
  }

  @Test
  void aPermanentFailureIsADeadLetterAtOnceAndKeepsItsPayload() {
    Node node = start();
    receiver.answer("a1", permanent("no such user"));
    node.enqueue("a1");
    node.run();
    assertThat(action(node, "a1"))
        .returns(PERMANENT, ActionInfo::reason)
        .returns("no such user", ActionInfo::cause)
        .returns(rig.clock.now(), ActionInfo::settledAt);
    assertThat(detail(node, "a1").payload()).isEqualTo("a1");
    assertThat(detail(node, "a1").failures())
        .containsExactly(new Failure(1, rig.clock.now(), "no such user", null));
    assertAllSettled(node);
  }

  @Test
  void aSnoozeHoldsTheLaneButSpendsNoAttemptAndRecordsNoFailure() {
    Node node = start(sink().retry(RetryPolicy.of(1, BACKOFF, 1, BACKOFF)));
    receiver.answer("a1", snooze(ofMinutes(7)));
    node.enqueue("a1", "a2");
    node.run();
    node.runAfter(ofMinutes(6));
    assertCalls("a1");

    node.runAfter(ofMinutes(1));
    assertCalls("a1", "a1", "a2");
    assertThat(receiver.calls()).extracting(Call::attempt).containsOnly(1);
    assertThat(detail(node, "a1").failures()).isEmpty();
    assertThat(status(node).totals()).isEqualTo(new Totals(2, 0, 2, 0, 0));
  }

  @Test
  void anythingThrownAndANullOutcomeCountAsRetryable() {
    Node node = start();
    receiver.next(
        "a1",
        call -> {
          throw new IOException("checked");
        });
    receiver.next(
        "b1",
        call -> {
          throw new StackOverflowError("an error");
        });
    receiver.next(
        "c1",
        call -> {
          throw new InterruptedException("of its own");
        });
    receiver.next("d1", call -> null);
    node.enqueue("a1", "b1", "c1", "d1");
    node.run();
    node.runAfter(BACKOFF);

    assertThat(status(node).totals()).isEqualTo(new Totals(4, 0, 4, 4, 0));
    Failure failure = detail(node, "a1").failures().get(0);
    assertThat(failure.detail()).contains("IOException", "checked");
    assertThat(failure.stackTrace()).contains(OutcomeTopic.class.getName());
  }

  @Test
  void onlyThePayloadThatNoLongerDecodesIsDeadLettered() {
    Node node = start();
    node.enqueue("p1", "poison", "p2");
    node.run();
    assertCalls("p1", "p2");
    ActionDetail letter = detail(node, "poison");
    assertThat(letter.info().reason()).isEqualTo(PAYLOAD_POISON);
    assertThat(letter.payload()).isEqualTo("poison");
    assertThat(letter.failures()).singleElement().asString().contains("no way to read it");
    assertAllSettled(node);
  }

  @Test
  void noTextKeepsAnOutcomeFromBeingRecorded() {
    List<String> details =
        List.of(
            "",
            "nul \0",
            "lone \ud83d",
            "\n\r",
            "'; drop table x; -- {0} %s \\",
            "😀".repeat(50_000),
            "x" + "😀".repeat(5_000));
    Node node = start();
    for (int i = 0; i < details.size(); i++) {
      String text = details.get(i);
      receiver.next(
          "a" + i,
          call -> {
            throw new IllegalStateException(text);
          });
      receiver.answer("a" + i, permanent(text));
    }
    node.enqueue(
        Stream.of(Job.numbered("a", details.size())).map(name -> job(name).inLane(name)).toList());
    node.run();
    node.runAfter(BACKOFF);

    assertThat(status(node).deadLetters()).isEqualTo(details.size());
    assertThat(detail(node, "a4").failures().get(1).detail()).isEqualTo(details.get(4));
    List<Failure> longOnes = detail(node, "a5").failures();
    assertThat(longOnes.get(0).stackTrace().codePoints().count()).isBetween(1_000L, 8_000L);
    assertThat(longOnes.get(1).detail().codePoints().count()).isBetween(1_000L, 2_000L);
    assertThat(longOnes.get(1).detail()).startsWith("😀😀");
    for (DeadLetterGroup group : node.admin.deadLetterGroups()) {
      assertThat(node.admin.countDeadLetters(where().cause(group.cause())))
          .isEqualTo(group.count());
    }
  }

  @Test
  void anExceptionThatCannotDescribeItselfIsStillRecorded() {
    Node node = start();
    receiver.next(
        "a1",
        call -> {
          throw new Speechless();
        });
    node.enqueue("a1");
    node.run();
    assertThat(detail(node, "a1").failures()).singleElement().asString().contains("Speechless");
    node.runAfter(BACKOFF);
    assertCalls("a1", "a1");
  }

  @Test
  @Tag("heavy")
  void overAThousandAttemptsOverflowNothing() {
    Node node = start(sink().retry(RetryPolicy.of(1030, ofMillis(1), 2, ofHours(1))));
    receiver.usually(call -> call.attempt() < 1027 ? retryAfter(Duration.ZERO, "soon") : FAILURE);
    node.enqueue("a1");
    node.run();
    assertThat(action(node, "a1"))
        .returns(1027, ActionInfo::attempts)
        .returns(rig.clock.now().plus(ofHours(1)), ActionInfo::dueAt);
  }

  @Test
  @Tag("heavy")
  void overAThousandSnoozesSpendNothing() {
    Node node = start();
    var snoozes = new AtomicInteger();
    receiver.usually(call -> snoozes.incrementAndGet() > 1001 ? FAILURE : snooze(Duration.ZERO));
    node.enqueue("a1");
    node.run();
    assertThat(receiver.calls()).hasSize(1002);
    assertThat(action(node, "a1"))
        .returns(1, ActionInfo::attempts)
        .returns(rig.clock.now().plus(BACKOFF), ActionInfo::dueAt);
  }

  @Test
  void aDecoderThatLacksAClassIsRetriedAndIsNoPoison() {
    Node broken =
        start(
            Job.sinkThatDecodes(
                (text, version) -> {
                  throw new NoClassDefFoundError("a parser");
                }));
    broken.enqueue("a1");
    broken.run();
    start().runAfter(BACKOFF);
    assertCalls("a1");
  }

  private static final class Speechless extends RuntimeException {
    @Override
    public String getMessage() {
      throw new IllegalStateException("no message either");
    }
  }
}
