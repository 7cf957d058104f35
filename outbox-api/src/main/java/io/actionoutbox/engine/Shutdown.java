package io.actionoutbox.engine;

import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Stops a node so that its lanes move on elsewhere at once, with no attempt spent or repeated. */
final class Shutdown {
  private final Node node;
  private final Collection<Dispatcher> dispatchers;
  private final Set<Dispatcher> failed = new HashSet<>();
  private final Set<Dispatcher> stuck = new HashSet<>();

  private Shutdown(Node node, Collection<Dispatcher> dispatchers) {
    this.node = node;
    this.dispatchers = dispatchers;
  }

  static void run(Node node, Collection<Dispatcher> dispatchers) {
    node.beginStopping();
    new Shutdown(node, dispatchers).release();
  }

  private void release() {
    // A pool may refuse a connection to an interrupted thread.
    boolean interrupted = Thread.interrupted();
    // A pass that began before the stop may be about to claim.
    stuck.addAll(dispatchers);
    interrupted |= await(node.settings().lease(), this::earlierPassesEnded);
    for (Dispatcher dispatcher : stuck) {
      Report.couldNotRelease(dispatcher.name(), new TimeoutException("The store does not answer"));
    }
    interrupted |= await(node.settings().stopGrace(), () -> !tendCalls());
    dispatchers.forEach(dispatcher -> dispatcher.crew().interruptAll());
    interrupted |= await(Call.GRACE, () -> !tendCalls());
    // A call that is still running keeps its lease until that ends, so that its lane cannot
    // overlap.
    dispatchers.stream().filter(dispatcher -> dispatcher.crew().hasRuns()).forEach(this::settle);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns whether the wait was cut short by an interrupt. */
  private boolean await(Duration limit, BooleanSupplier condition) {
    long deadline = node.now() + limit.toNanos();
    node.activity().await(() -> condition.getAsBoolean() || node.now() >= deadline);
    return Thread.interrupted();
  }

  private boolean earlierPassesEnded() {
    stuck.removeIf(dispatcher -> !dispatcher.isInPass());
    return stuck.isEmpty();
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
    if (stuck.contains(dispatcher)) {
      return;
    }
    try {
      dispatcher.pass(0, null, false, null);
    } catch (RuntimeException e) {
      if (failed.add(dispatcher)) {
        Report.couldNotRelease(dispatcher.name(), e);
      }
    }
  }
}
