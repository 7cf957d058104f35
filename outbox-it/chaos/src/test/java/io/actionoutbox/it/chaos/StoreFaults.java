package io.actionoutbox.it.chaos;

import io.actionoutbox.it.chaos.app.Sinks;
import io.actionoutbox.it.servers.DataSourceSpec;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;

/** A node lives, but cannot use the database. */
final class StoreFaults {
  private static final Duration DATABASE_AWAY = Duration.ofSeconds(40);

  private StoreFaults() {}

  /** Each node is in a call from before the crash until all are back. */
  static void databaseAway(Cluster cluster, Episode episode) throws Exception {
    cluster.nodes.forEach(node -> cluster.receiver.hold(node, Sinks.ORDERS));
    cluster.database.crash();
    Time.letPass(DATABASE_AWAY);
    cluster.database.restart();
    awaitResumption(cluster, episode);
  }

  /** All connections break, one of them between a pass's commit and its reply. */
  static void cut(Cluster cluster, Episode episode) throws Exception {
    Wire wire = cluster.wireOf(episode.victim);
    Wire.Line line = wire.catchAt(Wire.Moment.AT_COMMIT);
    line.release(Wire.Replies.BREAK_THE_CONNECTION);
    Time.await("the commit's reply is lost", () -> !line.isOpen());
    wire.cut();
    awaitResumption(cluster, episode);
  }

  /** Nothing passes for longer than the lease, and then all that was sent arrives. */
  static void partition(Cluster cluster, Episode episode) throws Exception {
    List<Hold> holds = ProcessFaults.holdCalls(cluster, episode.victim);
    Wire wire = cluster.wireOf(episode.victim);
    long stalledAt = Time.stamp();
    wire.stall();
    episode.awaitTakeOver(holds, stalledAt);
    awaitWarning(episode.victim);
    ProcessFaults.outlastEveryLease(cluster, stalledAt);
    wire.heal();
  }

  /** A failover leaves one connection half open, in the midst of a pass's commit. */
  static void silentCommit(Cluster cluster, Episode episode) throws Exception {
    Wire.Line line = cluster.wireOf(episode.victim).catchAt(Wire.Moment.AT_COMMIT);
    line.release(Wire.Replies.VANISH);
    Time.await("the node gives the silent connection up", () -> !line.isOpen());
    awaitResumption(cluster, episode);
  }

  static void exhaustPool(Cluster cluster, Episode episode) throws Exception {
    List<Hold> holds = ProcessFaults.holdCalls(cluster, episode.victim);
    whileThePoolIsEmpty(
        episode.victim,
        () -> {
          episode.awaitTakeOver(holds, Time.stamp());
          awaitWarning(episode.victim);
        });
  }

  /** Fails if the pool has lost a connection, since it then cannot lend them all. */
  static void whileThePoolIsEmpty(Node node, Background.Task task) throws Exception {
    try (InputStream borrowing = node.begin("exhaust-pool/" + DataSourceSpec.POOL_SIZE, "")) {
      task.run();
      node.tell("release-pool");
      borrowing.readAllBytes();
    }
  }

  private static void awaitWarning(Node node) {
    Time.await(node + " warns of the outage", () -> Episode.Logged.by(node).outages() > 0);
  }

  private static void awaitResumption(Cluster cluster, Episode episode) throws Exception {
    long backAt = Time.stamp();
    episode.struck.forEach(StoreFaults::awaitWarning);
    Background.forEach(episode.struck, node -> () -> cluster.awaitDelivering(node));
    episode.recoveries.add(Time.since(backAt));
  }
}
