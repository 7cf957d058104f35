package io.actionoutbox.it.chaos;

import io.actionoutbox.it.chaos.app.Answer;
import io.actionoutbox.it.chaos.app.Arrival;
import io.actionoutbox.it.chaos.app.Link;
import io.actionoutbox.it.chaos.app.Relay;
import io.actionoutbox.it.chaos.app.Sinks;
import io.actionoutbox.simulation.History.Ending;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The outside world. It shares nothing with the nodes, and logs every call by its own clock. */
final class Receiver implements AutoCloseable {
  private final ServerSocket entrance = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
  private final Queue<Visit> log = new ConcurrentLinkedQueue<>();
  private final Set<Long> deliveredJobs = ConcurrentHashMap.newKeySet();
  private final Map<String, Integer> deliveredBySink = new ConcurrentHashMap<>();
  private final List<Hold> holds = new CopyOnWriteArrayList<>();
  private volatile long fatalJob;

  Receiver() throws IOException {
    Background.serve(
        () -> {
          while (!entrance.isClosed()) {
            Socket handler = entrance.accept();
            Background.serve(() -> serve(handler));
          }
        });
  }

  int port() {
    return entrance.getLocalPort();
  }

  /** Returns once the node is in a call of that sink. */
  Hold hold(Node node, String sink) {
    Hold hold =
        new Hold(arrival -> arrival.node().equals(node.name) && arrival.sink().equals(sink));
    holds.add(hold);
    hold.awaitCall();
    return hold;
  }

  void releaseAll() {
    holds.forEach(hold -> hold.endWith(Answer.DELIVER));
    holds.clear();
  }

  /** From now on, this job halts every node that calls it. */
  void haltOn(long job) {
    fatalJob = job;
  }

  boolean hasDelivered(long job) {
    return deliveredJobs.contains(job);
  }

  int delivered(String sink) {
    return deliveredBySink.getOrDefault(sink, 0);
  }

  /** The calls that have ended, in the order of their start. */
  List<Visit> log() {
    return log.stream().sorted(Comparator.comparingLong(Visit::startedAt)).toList();
  }

  private void serve(Socket handler) throws IOException {
    try (Link link = Link.over(handler)) {
      String line = link.read();
      while (!entrance.isClosed()) {
        line = link.exchange(attend(link, Arrival.parse(line)).name());
      }
    }
  }

  /** Sees one call through, and returns its last answer. That is logged before it is sent. */
  private Answer attend(Link link, Arrival arrival) throws IOException {
    long startedAt = Time.stamp();
    Hold hold = null;
    for (Hold candidate : holds) {
      hold = candidate.offer(arrival, startedAt, hold == null) ? candidate : hold;
    }
    Supplier<Answer> answers = hold == null ? scriptFor(arrival).iterator()::next : hold::answer;
    Answer answer = answers.get();
    try {
      while (answer == Answer.WAIT && link.exchange(answer.name()).equals(Relay.ASK)) {
        answer = answers.get();
      }
      return answer;
    } finally {
      Visit visit = new Visit(arrival, startedAt, Time.stamp(), endingOf(answer));
      log.add(visit);
      if (visit.isDelivered() && deliveredJobs.add(arrival.job().id())) {
        deliveredBySink.merge(arrival.sink(), 1, Integer::sum);
      }
      if (hold != null) {
        hold.ended(visit.endedAt());
      }
    }
  }

  /** Most calls succeed at once. Some are slow, and some fail or snooze. */
  private List<Answer> scriptFor(Arrival arrival) {
    if (arrival.job().id() == fatalJob) {
      return List.of(Answer.HALT);
    }
    Random random = ThreadLocalRandom.current();
    Answer last =
        switch (random.nextInt(200)) {
          case 0 -> Answer.FAIL;
          case 1 -> Answer.SNOOZE;
          default -> Answer.DELIVER;
        };
    int moments =
        switch (arrival.sink()) {
          case Sinks.CAPPED -> 10;
          case Sinks.RECOMPUTES, Sinks.SYNCS -> 3;
          default -> random.nextInt(50) == 0 ? 1 : 0;
        };
    return Stream.concat(Collections.nCopies(moments, Answer.WAIT).stream(), Stream.of(last))
        .toList();
  }

  private static Ending endingOf(Answer answer) {
    return switch (answer) {
      case DELIVER -> Ending.DELIVERED;
      case FAIL -> Ending.FAILED;
      case SNOOZE -> Ending.SNOOZED;
      case WAIT, HALT -> Ending.CRASHED;
    };
  }

  @Override
  public void close() throws IOException {
    entrance.close();
  }
}
