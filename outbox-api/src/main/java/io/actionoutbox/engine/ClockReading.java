package io.actionoutbox.engine;

import java.util.concurrent.TimeUnit;

/**
 * A reading of the store's clock between two of the node's stopwatch. It relates the two without
 * trusting the node's wall clock.
 */
record ClockReading(long before, long storeTime, long after) {

  /** A time that the store's clock has certainly reached when the stopwatch shows {@code time}. */
  long storeTimeAt(long time) {
    return storeTime + TimeUnit.NANOSECONDS.toMicros(time - after);
  }
}
