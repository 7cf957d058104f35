package io.actionoutbox.it.chaos;

import static java.util.stream.Collectors.joining;

import io.actionoutbox.it.chaos.app.Order;
import io.actionoutbox.it.chaos.app.Sinks;
import io.actionoutbox.simulation.History;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Keeps every node busy with business transactions, and logs what it saw of each. */
final class Producers {
  /**
   * @param commits whether it was meant to
   * @param answeredAt {@link History#NEVER} if the node reported no success
   */
  record Transaction(long id, List<Order> orders, boolean commits, long askedAt, long answeredAt) {}

  private static final int FLOODED = 20;

  final Workload workload = new Workload();

  private final Queue<Transaction> log = new ConcurrentLinkedQueue<>();
  private final List<Future<?>> running = new ArrayList<>();
  private final Map<String, Integer> committed = new ConcurrentHashMap<>();
  private final Map<Node, Lock> gates = new ConcurrentHashMap<>();
  private final Receiver receiver;
  private volatile boolean stopped;

  Producers(Receiver receiver) {
    this.receiver = receiver;
  }

  void start(List<Node> nodes, Duration pause) {
    stopped = false;
    for (Node node : nodes) {
      running.add(
          Background.start(
              () -> {
                while (!stopped) {
                  exclusively(node, () -> produce(node));
                  Time.letPass(pause);
                }
              }));
    }
  }

  /** The node's producer has no request open while the task runs. */
  void exclusively(Node node, Background.Task task) throws Exception {
    Lock gate = gates.computeIfAbsent(node, any -> new ReentrantLock(true));
    gate.lock();
    try {
      task.run();
    } finally {
      gate.unlock();
    }
  }

  private void produce(Node node) throws InterruptedException {
    if (!send(node, workload.transaction(), Workload.random(20) > 0)) {
      return;
    }
    for (String sink : List.of(Sinks.CAPPED, Sinks.METERED)) {
      if (committed.getOrDefault(sink, 0) - receiver.delivered(sink) < FLOODED) {
        send(node, workload.flood(sink), true);
      }
    }
  }

  /** Returns once every open request has had its answer or has failed. */
  void stop() throws InterruptedException, ExecutionException {
    stopped = true;
    for (Future<?> producer : running) {
      producer.get();
    }
    running.clear();
  }

  void abandon() {
    stopped = true;
  }

  /** Enqueues one action, trying until the node reports a commit, and returns its job's id. */
  long insist(Node node, String sink, Duration delay) {
    AtomicLong job = new AtomicLong();
    Time.await(
        node + " commits",
        () -> {
          Order order = workload.single(sink, delay);
          job.set(order.job().id());
          return send(node, List.of(order), true);
        });
    return job.get();
  }

  /** Returns whether the node reported success. */
  boolean send(Node node, List<Order> orders, boolean commits) throws InterruptedException {
    long id = orders.get(0).job().id();
    long askedAt = Time.stamp();
    long answeredAt;
    try {
      node.tell(
          (commits ? "commit/" : "roll-back/") + id,
          orders.stream().map(Order::line).collect(joining("\n")));
      answeredAt = Time.stamp();
      orders.forEach(order -> committed.merge(order.sink(), commits ? 1 : 0, Integer::sum));
    } catch (IOException e) {
      answeredAt = History.NEVER;
    }
    log.add(new Transaction(id, orders, commits, askedAt, answeredAt));
    return answeredAt != History.NEVER;
  }

  List<Transaction> log() {
    return List.copyOf(log);
  }
}
