package io.actionoutbox.it.chaos;

import io.actionoutbox.it.chaos.app.Answer;
import io.actionoutbox.it.chaos.app.Sinks;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;

/** An application stops in good order, in mid-delivery. */
final class CleanStops {
  private static final int SAMPLED_EVERY = 5;

  private CleanStops() {}

  static void redeploy(Cluster cluster, Episode episode) throws Exception {
    stop(cluster, episode, episode.victim, episode.victim::undeploy);
    episode.victim.deploy();
  }

  /** A request that meets an undeploy leaves the application in a thread local of WildFly's. */
  static void redeployAgainAndAgain(Cluster cluster, Episode episode) throws Exception {
    for (int round = 1; round <= cluster.size.redeploys; round++) {
      cluster.producers.exclusively(
          episode.victim,
          () -> {
            episode.victim.undeploy();
            episode.victim.deploy();
          });
      cluster.awaitDelivering(episode.victim);
      if (round % SAMPLED_EVERY == 0) {
        episode.samples.add(Vitals.of(cluster, episode.victim));
      }
    }
  }

  static void rollOut(Cluster cluster, Episode episode) throws Exception {
    for (Node node : cluster.nodes) {
      stop(cluster, episode, node, node::undeploy);
      node.upgrade();
      node.deploy();
    }
  }

  /** Liberty takes its threads away before it stops the application, and WildFly is made to. */
  static void shutDown(Cluster cluster, Episode episode) throws Exception {
    Node node = episode.victim;
    stop(
        cluster,
        episode,
        node,
        () -> {
          if (!node.variant.isLiberty()) {
            node.tell("stop-thread-factory");
          }
          node.shutDown();
        });
    node.start();
  }

  /** One call would never end and is interrupted. Another ends at about the time of the stop. */
  private static void stop(Cluster cluster, Episode episode, Node node, Background.Task stop)
      throws Exception {
    Hold endless = cluster.receiver.hold(node, Sinks.ORDERS);
    Hold finishing = cluster.receiver.hold(node, Sinks.ORDERS);
    Future<?> stopping = Background.start(stop);
    Time.letPass(Duration.ofMillis(500));
    finishing.endWith(Answer.DELIVER);
    stopping.get();
    episode.awaitTakeOver(List.of(endless), endless.awaitEnd());
  }
}
