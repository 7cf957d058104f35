package io.actionoutbox.it.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.it.chaos.app.Answer;
import io.actionoutbox.it.chaos.app.Order;
import io.actionoutbox.it.chaos.app.Sinks;
import io.actionoutbox.simulation.History;
import io.actionoutbox.simulation.History.Change;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** A node dies or freezes in mid-delivery. */
final class ProcessFaults {
  private static final int LEASES_LOST_BY_A_CRASH_LOOP = 5;

  private ProcessFaults() {}

  /** Returns once the node is in several calls, which then stay open. */
  static List<Hold> holdCalls(Cluster cluster, Node node) {
    return List.of(
        cluster.receiver.hold(node, Sinks.ORDERS),
        cluster.receiver.hold(node, Sinks.ORDERS),
        cluster.receiver.hold(node, Sinks.COUNTED));
  }

  static void kill(Cluster cluster, Episode episode) throws Exception {
    List<Hold> holds = holdCalls(cluster, episode.victim);
    long killedAt = Time.stamp();
    episode.victim.kill();
    restart(episode, holds, killedAt);
  }

  static void halt(Cluster cluster, Episode episode) throws Exception {
    List<Hold> holds = holdCalls(cluster, episode.victim);
    long haltedAt = Time.stamp();
    holds.get(0).endWith(Answer.HALT);
    Time.await("the handler halts its JVM", () -> !episode.victim.isAlive());
    restart(episode, holds, haltedAt);
  }

  private static void restart(Episode episode, List<Hold> holds, long diedAt) throws IOException {
    episode.victim.start();
    episode.awaitTakeOver(holds, diedAt);
  }

  /** One action halts every node that calls it, until it is dead-lettered and then discarded. */
  static void crashLoop(Cluster cluster, Episode episode) throws Exception {
    Order fatal = cluster.producers.workload.single(Sinks.ORDERS, Duration.ofSeconds(1));
    long job = fatal.job().id();
    cluster.receiver.haltOn(job);
    assertThat(cluster.producers.send(episode.victim, List.of(fatal), true)).isTrue();

    AtomicReference<String> letters = new AtomicReference<>("");
    Background.forEach(cluster.nodes, node -> () -> keepAliveUntilALetter(node, letters));

    List<Visit> calls =
        cluster.receiver.log().stream().filter(visit -> visit.arrival().job().id() == job).toList();
    // A node that is going down for this action may take another's lease on it along.
    assertThat(calls).as("halts").hasSizeBetween(1, LEASES_LOST_BY_A_CRASH_LOOP);
    long action = calls.get(0).arrival().actionId();
    assertThat(letters.get()).as("dead letters").isEqualTo(action + " CRASH_LOOP");
    episode.changes.add(new Change(job, History.Kind.DEAD_LETTERED, Time.stamp(), true));
    episode.victim.tell("discard/" + action);
    episode.changes.add(new Change(job, History.Kind.REMOVED, Time.stamp(), false));
  }

  private static void keepAliveUntilALetter(Node node, AtomicReference<String> letters) {
    Time.await(
        "a dead letter",
        Time.PATIENCE.multipliedBy(3),
        () -> {
          if (!node.isAlive()) {
            node.start();
          }
          String found = node.tell("dead-letters");
          letters.set(found);
          return !found.isEmpty();
        });
  }

  static void freeze(Cluster cluster, Episode episode) throws Exception {
    freezeBeyondTheLease(cluster, episode, holdCalls(cluster, episode.victim));
  }

  static void freezeInPass(Cluster cluster, Episode episode) throws Exception {
    freezeWithTheLock(cluster, episode, Wire.Moment.IN_PASS);
  }

  static void freezeAtCommit(Cluster cluster, Episode episode) throws Exception {
    freezeWithTheLock(cluster, episode, Wire.Moment.AT_COMMIT);
  }

  private static void freezeWithTheLock(Cluster cluster, Episode episode, Wire.Moment moment)
      throws Exception {
    List<Hold> holds = holdCalls(cluster, episode.victim);
    Wire.Line line = cluster.wireOf(episode.victim).catchAt(moment);
    freezeBeyondTheLease(cluster, episode, holds);
    line.release(Wire.Replies.ARRIVE);
  }

  /** The held calls succeed as the node thaws, when others have long had their lanes. */
  private static void freezeBeyondTheLease(Cluster cluster, Episode episode, List<Hold> holds)
      throws Exception {
    long frozenAt = Time.stamp();
    episode.victim.signal("STOP");
    episode.awaitTakeOver(holds, frozenAt);
    outlastEveryLease(cluster, frozenAt);
    cluster.receiver.releaseAll();
    episode.thawedAt = Time.stamp();
    episode.victim.signal("CONT");
  }

  /** A node that came back with a moment of a lease left would race those that take its lanes. */
  static void outlastEveryLease(Cluster cluster, long since) {
    Duration span = cluster.size.lease.plus(Cluster.POLL);
    Time.await("the last lease has ended", () -> Time.since(since).compareTo(span) > 0);
  }
}
