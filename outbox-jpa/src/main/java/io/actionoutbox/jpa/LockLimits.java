package io.actionoutbox.jpa;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * The bounds on a sink's lock.
 *
 * @param silence how long a holder may say nothing before the database cuts it off
 */
record LockLimits(Duration silence) {
  private static final Duration LONGEST_PASS = Duration.ofSeconds(30);

  /** Databases take time-outs as 32 bits of milliseconds. */
  private static final Duration LONGEST_SILENCE = Duration.ofDays(20);

  LockLimits {
    if (silence.toMillis() <= 0) {
      throw new IllegalArgumentException("The lock limit must be at least 1 ms, but is " + silence);
    }
    silence = Collections.min(List.of(silence, LONGEST_SILENCE));
  }

  /** How long to wait for the lock: enough for a holder to work, freeze and be cut off. */
  Duration patience() {
    return silence.plus(LONGEST_PASS);
  }

  /** Long enough that a wait for the lock ends first. */
  Duration networkTimeout() {
    return patience().plusSeconds(5);
  }
}
