package io.actionoutbox.engine;

import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/** Stops a node so that its lanes move on elsewhere at once, with no attempt spent or repeated. */
final class Shutdown {
  private final Node node;
  private final Collection<Dispatcher> dispatchers;
  private final Set<Dispatcher> failed = new HashSet<>();

  private Shutdown(Node node, Collection<Dispatcher> dispatchers) {
    this.node = node;
    this.dispatchers = dispatchers;
  }

  static void run(Node node, Collection<Dispatcher> dispatchers) {
    node.beginStopping();
    new Shutdown(node, dispatchers.stream().filter(Dispatcher::holdsClaims).toList()).release();
  }

  private void release() {
    // A pool may refuse a connection to an interrupted thread.
    boolean interrupted = Thread.interrupted();
    interrupted |= awaitCalls(node.settings().stopGrace());
    dispatchers.forEach(dispatcher -> dispatcher.crew().interruptAll());
    interrupted |= awaitCalls(Call.GRACE);
    // A call that is still running keeps its lease until that ends, so that its lane cannot
    // overlap.
    dispatchers.stream().filter(Dispatcher::holdsClaims).forEach(this::settle);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns whether the wait was cut short by an interrupt. */
  private boolean awaitCalls(Duration limit) {
    long deadline = node.now() + limit.toNanos();
    node.activity().await(() -> !tendCalls() || node.now() >= deadline);
    return Thread.interrupted();
  }

  private boolean tendCalls() {
    boolean calling = false;
    for (Dispatcher dispatcher : dispatchers) {
      Crew crew = dispatcher.crew();
      crew.watch(node.now());
      if (crew.isCalling()) {
        calling = true;
      }
      if (crew.needsPassAt() <= node.now() && !failed.contains(dispatcher)) {
        settle(dispatcher);
      }
    }
    return calling;
  }

  private void settle(Dispatcher dispatcher) {
    try {
      dispatcher.pass(0, null, false, null);
    } catch (RuntimeException e) {
      if (failed.add(dispatcher)) {
        Report.couldNotRelease(dispatcher.name(), e);
      }
    }
  }
}
