package io.actionoutbox.engine;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Learns how much of a sink to claim at once, from its handler's speed and its lanes' depth. */
final class Pace {
  /** The work that a run aims to hold, and so roughly what a crash makes each worker repeat. */
  private static final long TARGET = Duration.ofMillis(50).toNanos();

  private static final int SMOOTHING = 8;

  /** A handler counts as slow until it has shown otherwise. */
  private final AtomicLong averageCall = new AtomicLong(TARGET);

  private volatile int laneDepth = 1;

  void callTook(long nanos) {
    long sample = Math.min(nanos, 4 * TARGET);
    averageCall.updateAndGet(average -> average + (sample - average) / SMOOTHING);
  }

  int runLength() {
    return (int) Math.max(1, TARGET / Math.max(1, averageCall.get()));
  }

  void claimed(int actions, int lanes) {
    laneDepth = Math.max(1, actions / lanes);
  }

  int laneDepth() {
    return laneDepth;
  }
}
