package io.actionoutbox.it.chaos;

import io.actionoutbox.it.chaos.app.Sinks;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * One finished run on one database.
 *
 * @param counter the number of the transactional calls that took effect, and the sum of their ids
 * @param before of the node that lives longest, once the first fault is over
 * @param after of the same process, at the end
 */
record Run(
    Size size,
    Evidence evidence,
    String deadLetters,
    List<String> counter,
    Vitals before,
    Vitals after) {

  static Run on(Database.Kind kind) throws Exception {
    Size size = Size.chosen();
    List<Plan.Step> plan = Plan.of(kind, size);
    try (Cluster cluster = new Cluster(kind, size)) {
      try {
        cluster.start();
        Run run = play(cluster, plan, kind == Database.Kind.POSTGRESQL ? "wildfly-1" : "liberty");
        String report = Report.of(run);
        System.out.printf("%nThe fault run on %s%n%s%n", kind, report);
        Files.writeString(cluster.directory.resolve("report.txt"), report);
        return run;
      } finally {
        Files.write(
            cluster.directory.resolve("receiver.log"),
            cluster.receiver.log().stream().map(Visit::line).toList());
      }
    }
  }

  private static Run play(Cluster cluster, List<Plan.Step> plan, String longestLived)
      throws Exception {
    Node witness = cluster.node(longestLived);
    List<Episode> episodes = new ArrayList<>();
    Vitals before = null;
    for (Plan.Step step : plan) {
      if (step.fault().harm == Fault.Harm.NONE && mayHaveLeftLeases(episodes)) {
        cluster.drain();
        cluster.startProducers();
      }
      Episode episode = Episode.play(cluster, step.fault(), cluster.node(step.victim()));
      episodes.add(episode);
      System.out.printf(
          "%7s  %s took %s%n",
          Time.seconds(Time.between(0, episode.from)),
          episode,
          Time.seconds(Time.since(episode.from)));
      if (before == null) {
        cluster.drain();
        before = Vitals.of(cluster, witness);
        cluster.startProducers();
      }
    }
    int wanted = Plan.isReplaced() ? 0 : cluster.size.actionsPerDatabase;
    Time.await(
        wanted + " actions",
        Time.PATIENCE.multipliedBy(5),
        () -> cluster.receiver.delivered(Sinks.ORDERS) >= wanted);
    cluster.drain();
    Vitals after = vitalsAtRest(cluster, witness);
    return new Run(
        cluster.size,
        Evidence.of(cluster, episodes),
        witness.tell("dead-letters"),
        cluster.database.query("select sum(calls), sum(ids) from chaos_counter").get(0),
        before,
        after);
  }

  /** Their end must not be put down to the next fault. */
  private static boolean mayHaveLeftLeases(List<Episode> episodes) {
    return episodes.size() > 1 && episodes.get(episodes.size() - 1).fault.harm != Fault.Harm.NONE;
  }

  /** An idle thread of WildFly's keeps its last task, and so an old application, for a minute. */
  private static Vitals vitalsAtRest(Cluster cluster, Node node) throws Exception {
    long since = Time.stamp();
    Vitals vitals = Vitals.of(cluster, node);
    while (vitals.applications() > cluster.size.mostApplications()) {
      if (Time.since(since).compareTo(Time.PATIENCE) > 0) {
        node.dumpHeap();
        break;
      }
      Time.letPass(Duration.ofSeconds(5));
      vitals = Vitals.of(cluster, node);
    }
    return vitals;
  }

  /** A lost lease is taken over within two polls of its end, and a released one of its release. */
  Duration boundOn(Episode episode) {
    Duration polls = Cluster.POLL.multipliedBy(2);
    return episode.fault.harm == Fault.Harm.NONE ? polls : polls.plus(size.lease);
  }
}
