package io.actionoutbox.it.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.it.chaos.app.Job;
import io.actionoutbox.it.chaos.app.Order;
import io.actionoutbox.it.chaos.app.Sinks;
import io.actionoutbox.it.servers.DataSourceSpec;
import io.actionoutbox.simulation.History;
import java.time.Duration;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What must hold of a run, on any database. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class FaultRun {
  private static final int SHOWN = 20;

  private final Database.Kind database;
  private Run run;
  private Evidence evidence;

  FaultRun(Database.Kind database) {
    this.database = database;
  }

  @BeforeAll
  void breakACluster() throws Exception {
    run = Run.on(database);
    evidence = run.evidence();
  }

  @Test
  void noneIsLostInventedOrOutOfOrder() {
    assertThat(evidence.violations().stream().limit(SHOWN)).isEmpty();
    assertThat(run.deadLetters()).as("dead letters").isEmpty();
  }

  @Test
  void aTransactionThatWasAnsweredDidAsItWasTold() {
    assertThat(evidence.transactions())
        .filteredOn(transaction -> transaction.answeredAt() != History.NEVER)
        .filteredOn(
            transaction -> evidence.facts().containsKey(transaction.id()) != transaction.commits())
        .isEmpty();
  }

  @Test
  void everyLaneAndKeyArrivesAsItWasEnqueued() {
    Set<Job> enqueued = evidence.committed().map(Order::job).collect(Collectors.toSet());
    assertThat(evidence.visits())
        .filteredOn(visit -> !enqueued.contains(visit.arrival().job()))
        .isEmpty();
  }

  /** The checker cannot tell which of two overlapping transactions should have won. */
  @Test
  void aKeyIsOneActionEvenIfItsTriggersRace() {
    Map<String, Long> actions = new HashMap<>();
    assertThat(evidence.visits().stream().filter(visit -> visit.isTo(Sinks.ORDERS)))
        .map(Visit::arrival)
        .filteredOn(
            call ->
                actions.computeIfAbsent(call.job().key(), key -> call.actionId())
                    != call.actionId())
        .isEmpty();
  }

  @Test
  void theTransactionalCounterIsExact() {
    LongSummaryStatistics committed =
        evidence
            .committed()
            .filter(order -> order.sink().equals(Sinks.COUNTED))
            .mapToLong(order -> order.job().id())
            .summaryStatistics();
    assertThat(run.counter())
        .map(Long::valueOf)
        .containsExactly(committed.getCount(), committed.getSum());
  }

  @Test
  void theReceiverSeesTheConcurrencyCapAndNoMore() {
    assertThat(Traffic.of(evidence, Sinks.CAPPED).mostAtOnce()).isEqualTo(Sinks.CAP);
  }

  @Test
  void theReceiverSeesNoMoreThanTheRate() {
    Duration period = Sinks.RATE.per().minus(run.size().transit);
    assertThat(Traffic.of(evidence, Sinks.METERED).mostWithin(period))
        .isBetween(1, Sinks.RATE.calls());
  }

  @Test
  void everyRepeatIsTiedToAFault() {
    assertThat(Repeats.in(evidence).unexplained().stream().limit(SHOWN)).isEmpty();
  }

  @Test
  void lanesMoveAgainInTime() {
    assertThat(evidence.episodes())
        .allSatisfy(
            episode ->
                assertThat(episode.slowestRecovery().orElse(Duration.ZERO))
                    .as("recovery from %s", episode)
                    .isLessThanOrEqualTo(run.boundOn(episode).plus(run.size().slack)));
  }

  @Test
  void aCleanStopAWrongClockAndALostTimerCostNoLease() {
    assertThat(evidence.episodes())
        .filteredOn(episode -> episode.fault.harm == Fault.Harm.NONE)
        .allSatisfy(
            episode ->
                assertThat(episode.logged.values())
                    .as("logged during %s", episode)
                    .allMatch(lines -> lines.lostLeases() == 0));
  }

  @Test
  void anOutageLogsOneWarningAndOneRecovery() {
    assertThat(evidence.episodes())
        .filteredOn(episode -> episode.fault.harm == Fault.Harm.OUTAGE)
        .allSatisfy(
            episode ->
                assertThat(episode.struck)
                    .map(episode.logged::get)
                    .as("logged during %s", episode)
                    .allMatch(lines -> lines.outages() == lines.resumptions())
                    .map(Episode.Logged::outages)
                    .allMatch(outages -> outages >= 1 && outages <= mostOutages()));
  }

  /**
   * A pool may lend a dead connection after a sound one, and the node then sees a second outage.
   */
  private long mostOutages() {
    return run.size() == Size.CI ? 5 : 1;
  }

  /** The server's own pools of threads and its caches fill up as it runs. */
  @Test
  void threadsConnectionsAndHeapStayFlat() {
    assertFlat(run.before(), run.after());
    assertThat(run.after().applications())
        .as("applications in the heap")
        .isBetween(1L, run.size().mostApplications());
    for (Episode episode : evidence.episodes()) {
      episode.samples.forEach(sample -> assertFlat(episode.samples.get(0), sample));
    }
  }

  private void assertFlat(Vitals before, Vitals after) {
    int moreThreads = run.size() == Size.CI ? 60 : 25;
    assertThat(after.wakers()).as("wakers").isEqualTo(1);
    assertThat(after.outboxThreads())
        .as("the outbox's threads")
        .isLessThanOrEqualTo(15L + moreThreads);
    assertThat(after.threads()).as("threads").isLessThanOrEqualTo(before.threads() + moreThreads);
    assertThat(after.connections()).as("connections").isLessThanOrEqualTo(DataSourceSpec.POOL_SIZE);
    assertThat(after.heapMiB()).as("MiB of heap").isLessThanOrEqualTo(before.heapMiB() + 40);
  }

  @ParameterizedTest
  @EnumSource
  void theCheckerCatchesABrokenRuleInThisLog(Forgery forgery) {
    assertThat(forgery.applyTo(evidence).violations())
        .anyMatch(violation -> violation.startsWith(forgery.guarantee + ":"));
  }
}
