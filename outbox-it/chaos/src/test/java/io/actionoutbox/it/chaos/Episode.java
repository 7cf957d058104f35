package io.actionoutbox.it.chaos;

import io.actionoutbox.it.servers.ServerLog;
import io.actionoutbox.simulation.History;
import io.actionoutbox.simulation.History.Change;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** One fault, from its preparation until every node is well again, and what was seen of it. */
final class Episode {
  final Fault fault;
  final Node victim;
  final List<Node> struck;
  final long from = Time.stamp();
  final List<Duration> recoveries = new ArrayList<>();
  final List<Change> changes = new ArrayList<>();
  final Map<Node, Logged> logged = new HashMap<>();
  final List<Vitals> samples = new ArrayList<>();
  long thawedAt = History.NEVER;
  long to;

  /**
   * What one node logged.
   *
   * @param outages the outbox's warnings that delivery is interrupted
   * @param lostLeases its warnings of a lease that was lost or taken over
   */
  record Logged(long outages, long resumptions, long lostLeases) {
    static Logged by(Node node) {
      return in(node.log());
    }

    static Logged in(ServerLog log) {
      String text = log.text();
      return new Logged(
          count(text, "Delivery is interrupted"),
          count(text, "Delivery has resumed"),
          count(text, "Took back lanes|no longer holds"));
    }

    boolean hasResumed() {
      return resumptions >= outages;
    }

    private static long count(String text, String pattern) {
      return Pattern.compile(pattern).matcher(text).results().count();
    }
  }

  private Episode(Fault fault, Node victim, List<Node> struck) {
    this.fault = fault;
    this.victim = victim;
    this.struck = struck;
  }

  static Episode play(Cluster cluster, Fault fault, Node victim) throws Exception {
    Episode episode =
        new Episode(fault, victim, fault.strikesAllNodes() ? cluster.nodes : List.of(victim));
    cluster.nodes.forEach(Episode::markLogOutsideAnOutage);
    fault.script.play(cluster, episode);
    cluster.receiver.releaseAll();
    for (Node node : cluster.nodes) {
      Time.await(node + " has stored its results", () -> node.tell("pass").isEmpty());
      cluster.awaitDelivering(node);
      Time.await(
          node + " logs that delivery has resumed",
          () -> {
            Logged lines = Logged.by(node);
            episode.logged.put(node, lines);
            // An application that has stopped logs no recovery.
            return lines.hasResumed() || (fault.isCleanStop() && episode.struck.contains(node));
          });
    }
    episode.to = Time.stamp();
    return episode;
  }

  /** A dead connection from the last fault may yet cause one, which would hide the next warning. */
  private static void markLogOutsideAnOutage(Node node) {
    Time.await(
        node + " is in no outage",
        () -> {
          Logged before = Logged.in(node.logOfTheApplication());
          node.markLog();
          return before.hasResumed() && before.equals(Logged.in(node.logOfTheApplication()));
        });
  }

  /** Waits until other nodes have called all the held actions, and notes how long that took. */
  void awaitTakeOver(List<Hold> holds, long since) {
    long last = holds.stream().mapToLong(Hold::awaitNextCall).max().orElseThrow();
    recoveries.add(Time.between(since, last));
  }

  Optional<Duration> slowestRecovery() {
    return recoveries.stream().max(Comparator.naturalOrder());
  }

  /** Whether this fault may have kept the call's result from being stored. */
  boolean castsDoubtOn(Visit visit, Duration settling) {
    return fault.harm != Fault.Harm.NONE && spans(visit, settling);
  }

  /** Whether a struck node made the call during this fault, or ended it that shortly before. */
  boolean spans(Visit visit, Duration settling) {
    return struck.stream().anyMatch(visit::isFrom)
        && visit.startedAt() <= to
        && visit.endedAt() >= from - Time.micros(settling);
  }

  @Override
  public String toString() {
    return fault + (fault.strikesAllNodes() ? "" : " of " + victim);
  }
}
