package io.actionoutbox.engine;

import io.actionoutbox.spi.Ability;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Finds the work that no local commit announced, for all sinks in one read. */
final class Poller {
  private final Node node;
  private final Sinks sinks;
  private final AtomicBoolean polling = new AtomicBoolean();
  private volatile long dueAt;

  Poller(Node node, Sinks sinks) {
    this.node = node;
    this.sinks = sinks;
  }

  /** Starts a poll if one is due, and returns when to be asked again. */
  long tick(long now) {
    if (now >= dueAt) {
      dueAt = now + node.settings().pollInterval().toNanos();
      List<Ability> abilities =
          sinks.all().stream()
              .filter(Dispatcher::deliversInBackground)
              .map(dispatcher -> node.ability(dispatcher.setup().sink()))
              .toList();
      if (!abilities.isEmpty() && polling.compareAndSet(false, true)) {
        start(abilities);
      }
    }
    return dueAt;
  }

  private void start(List<Ability> abilities) {
    try {
      node.host().execute(() -> poll(abilities));
    } catch (RuntimeException | OutOfMemoryError refused) {
      node.outage().began(this, refused);
      polling.set(false);
    }
  }

  private void poll(List<Ability> abilities) {
    try {
      if (!node.isStopping()) {
        node.store()
            .read(store -> store.outlooks(abilities))
            .forEach(outlook -> sinks.declared(outlook.sink()).polled(outlook));
        node.outage().ended(this);
      }
    } catch (RuntimeException | Error e) {
      node.outage().began(this, e);
    } finally {
      polling.set(false);
    }
  }
}
