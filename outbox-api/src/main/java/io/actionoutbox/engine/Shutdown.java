package io.actionoutbox.engine;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Stops a node so that its lanes move on elsewhere at once, with no attempt spent or repeated. */
final class Shutdown {
  private final Node node;
  private final Collection<Dispatcher> dispatchers;
  private final Map<Dispatcher, Long> restsUntil = new HashMap<>();

  /** Those in a pass that began before the stop, and so may be about to claim. */
  private final Set<Dispatcher> busy;

  private Shutdown(Node node, Collection<Dispatcher> dispatchers) {
    this.node = node;
    this.dispatchers = dispatchers;
    this.busy = new HashSet<>(dispatchers);
  }

  static void run(Node node, Collection<Dispatcher> dispatchers) {
    node.beginStopping();
    new Shutdown(node, dispatchers).release();
  }

  private void release() {
    // A pool may refuse a connection to an interrupted thread.
    boolean interrupted = Thread.interrupted();
    interrupted |= tendUntil(busy::isEmpty, node.settings().lease());
    interrupted |= tendUntil(this::callsEnded, node.settings().stopGrace());
    dispatchers.forEach(dispatcher -> dispatcher.crew().interruptAll());
    interrupted |= tendUntil(this::callsEnded, Call.GRACE);
    // A call that is still running keeps its lease until that ends, so that its lane cannot
    // overlap.
    dispatchers.forEach(this::lastPass);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Stands in for the ticks, which have ended. Returns whether an interrupt cut it short. */
  private boolean tendUntil(BooleanSupplier condition, Duration limit) {
    long deadline = node.now() + limit.toNanos();
    node.activity()
        .await(
            () -> {
              dispatchers.forEach(this::watch);
              boolean over = condition.getAsBoolean() || node.now() >= deadline;
              dispatchers.stream()
                  .filter(dispatcher -> isDue(dispatcher, over))
                  .forEach(this::tryPass);
              return over;
            });
    return Thread.interrupted();
  }

  private boolean callsEnded() {
    return dispatchers.stream().noneMatch(dispatcher -> dispatcher.crew().isCalling());
  }

  private void watch(Dispatcher dispatcher) {
    if (!dispatcher.isInPass()) {
      busy.remove(dispatcher);
    }
    dispatcher.crew().watch(node.now());
  }

  /** A failure can take as long as a network time-out, so no retry may prolong the stop. */
  private boolean isDue(Dispatcher dispatcher, boolean waitIsOver) {
    Long rest = restsUntil.get(dispatcher);
    return !busy.contains(dispatcher)
        && dispatcher.crew().needsPassAt() <= node.now()
        && (rest == null || (!waitIsOver && rest <= node.now()));
  }

  private void tryPass(Dispatcher dispatcher) {
    try {
      dispatcher.pass(0, null, false, null);
      restsUntil.remove(dispatcher);
    } catch (RuntimeException e) {
      Report.LOG.log(Level.DEBUG, "A pass failed while stopping, and will be tried again", e);
      restsUntil.put(dispatcher, node.now() + node.restAfterFailure());
    }
  }

  private void lastPass(Dispatcher dispatcher) {
    watch(dispatcher);
    if (busy.contains(dispatcher)) {
      Report.couldNotRelease(dispatcher.name(), new TimeoutException("The store does not answer"));
    } else if (dispatcher.crew().hasRuns()) {
      try {
        dispatcher.pass(0, null, false, null);
      } catch (RuntimeException e) {
        Report.couldNotRelease(dispatcher.name(), e);
      }
    }
  }
}
