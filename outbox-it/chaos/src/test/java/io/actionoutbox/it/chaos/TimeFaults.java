package io.actionoutbox.it.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.it.chaos.app.Sinks;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A node's clock or its timers let it down. */
final class TimeFaults {
  private static final int MINUTES_OFF = 4;

  private TimeFaults() {}

  /** Every node holds a lease all the while, which a wrong clock would lose or take. */
  static void shiftClock(Cluster cluster, Episode episode) throws Exception {
    cluster.nodes.forEach(node -> cluster.receiver.hold(node, Sinks.ORDERS));
    for (int minutes : List.of(-MINUTES_OFF, MINUTES_OFF)) {
      cluster.shiftClock(episode.victim, minutes);
      Instant itsTime = Instant.parse(episode.victim.tell("clock"));
      assertThat(Duration.between(Instant.now(), itsTime).abs())
          .isGreaterThan(Duration.ofMinutes(MINUTES_OFF / 2));
      Time.letPass(minutes < 0 ? cluster.size.lease : Cluster.POLL.multipliedBy(3));
    }
    cluster.shiftClock(episode.victim, 0);
  }

  /** With no commit to wake it, only a timer could tell the node that a delayed action is due. */
  static void loseTimers(Cluster cluster, Episode episode) throws Exception {
    Node node = episode.victim;
    cluster.drain();
    Duration delay = Cluster.POLL.multipliedBy(2);
    long dueAt = Time.stamp() + Time.micros(delay);
    long job = cluster.producers.insist(node, Sinks.own(node.name), delay);
    AtomicInteger cancelled = new AtomicInteger();
    Time.await(
        "a delivery without timers",
        () ->
            cancelled.addAndGet(Integer.parseInt(node.tell("cancel-timers"))) > 0
                && cluster.receiver.hasDelivered(job));
    episode.recoveries.add(Time.since(dueAt));
    cluster.startProducers();
  }
}
