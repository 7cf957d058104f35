package io.actionoutbox.engine;

import java.lang.System.Logger.Level;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Logs one warning when background work starts to fail, and one line when all of it works again.
 */
final class Outage {
  private final BooleanSupplier stopping;
  private final Map<Object, String> failing = new LinkedHashMap<>();

  Outage(BooleanSupplier stopping) {
    this.stopping = stopping;
  }

  synchronized void began(Object task, Throwable failure) {
    if (stopping.getAsBoolean()) {
      return;
    }
    if (failing.isEmpty()) {
      Report.LOG.log(
          Level.WARNING,
          "Delivery is interrupted and will resume by itself: " + Text.quoted(failure.toString()),
          failure);
    }
    failing.put(task, failure.toString());
  }

  synchronized void ended(Object task) {
    if (failing.remove(task) != null && failing.isEmpty()) {
      Report.LOG.log(Level.INFO, "Delivery has resumed");
    }
  }

  synchronized Optional<String> reason() {
    return failing.values().stream().findFirst();
  }
}
