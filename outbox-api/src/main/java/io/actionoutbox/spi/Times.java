package io.actionoutbox.spi;

import java.time.Duration;
import java.time.Instant;

/** Stored times: microseconds since the epoch, which no time zone can shift. */
public final class Times {
  /** Later than any time. */
  public static final long NEVER = Long.MAX_VALUE;

  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long NANOS_PER_MICRO = 1_000;
  private static final long LAST_SECOND = NEVER / MICROS_PER_SECOND - 1;

  private Times() {}

  /** Rounded up, so that nothing is early, and kept between the epoch and {@link #NEVER}. */
  public static long of(Instant time) {
    if (time.isBefore(Instant.EPOCH)) {
      return 0;
    }
    return time.getEpochSecond() > LAST_SECOND
        ? NEVER
        : micros(time.getEpochSecond(), time.getNano());
  }

  /** Rounded up. */
  public static long of(Duration duration) {
    return micros(duration.toSeconds(), duration.toNanosPart());
  }

  /** The instant of a stored time. */
  public static Instant instant(long time) {
    return Instant.ofEpochSecond(
        time / MICROS_PER_SECOND, time % MICROS_PER_SECOND * NANOS_PER_MICRO);
  }

  private static long micros(long seconds, int nanos) {
    return seconds * MICROS_PER_SECOND + (nanos + NANOS_PER_MICRO - 1) / NANOS_PER_MICRO;
  }
}
