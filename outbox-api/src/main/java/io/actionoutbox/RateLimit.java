package io.actionoutbox;

import java.time.Duration;

/**
 * At most {@code calls} handler calls in any period of length {@code per}, across the cluster. They
 * are spread over the period: after a quiet spell, a twentieth of them may start at once.
 *
 * @param calls from 1 to {@link #MOST_CALLS}. A batch is one call.
 */
public record RateLimit(int calls, Duration per) {
  /** One million. */
  public static final int MOST_CALLS = 1_000_000;

  /**
   * Checks the values.
   *
   * @throws IllegalArgumentException if one is out of range
   */
  public RateLimit {
    Require.within("The calls of a rate limit", calls, MOST_CALLS);
    Require.positive("The period of a rate limit", per);
  }
}
