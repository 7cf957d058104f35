package io.actionoutbox;

import java.time.Duration;
import java.util.Objects;

/**
 * How often an action is tried and how long it waits in between. Immutable.
 *
 * <p>After failure <i>n</i> the wait is {@code min(maxBackoff, initialBackoff × factor^(n−1))}.
 */
public final class RetryPolicy {
  private static final RetryPolicy DEFAULT =
      of(40, Duration.ofSeconds(1), 2, Duration.ofMinutes(15)).withJitter(0.2);

  private final int maxAttempts;
  private final Duration initialBackoff;
  private final double factor;
  private final Duration maxBackoff;
  private final double jitter;

  private RetryPolicy(
      int maxAttempts, Duration initialBackoff, double factor, Duration maxBackoff, double jitter) {
    Require.that(
        maxAttempts >= 1,
        "A retry policy's maxAttempts counts the first attempt, so it must be at least 1, but is "
            + maxAttempts);
    Require.notNegative("A retry policy's initialBackoff", initialBackoff);
    Require.notNegative("A retry policy's maxBackoff", maxBackoff);
    Require.that(
        factor >= 1 && Double.isFinite(factor),
        "A retry policy's factor must be a finite number of at least 1, but is " + factor);
    Require.that(
        maxBackoff.compareTo(initialBackoff) >= 0,
        "A retry policy's maxBackoff must be at least its initialBackoff of "
            + initialBackoff
            + ", but is "
            + maxBackoff);
    Require.that(
        jitter >= 0 && jitter <= 1,
        "A retry policy's jitter must be from 0 to 1, but is " + jitter);
    this.maxAttempts = maxAttempts;
    this.initialBackoff = initialBackoff;
    this.factor = factor;
    this.maxBackoff = maxBackoff;
    this.jitter = jitter;
  }

  /**
   * A policy without jitter.
   *
   * @param maxAttempts in total, so 1 means no retry
   * @throws IllegalArgumentException if no action could follow the policy
   */
  public static RetryPolicy of(
      int maxAttempts, Duration initialBackoff, double factor, Duration maxBackoff) {
    return new RetryPolicy(maxAttempts, initialBackoff, factor, maxBackoff, 0);
  }

  /**
   * 40 attempts, with waits that double from 1 second to 15 minutes and a jitter of 0.2. That rides
   * out an outage of six hours.
   */
  public static RetryPolicy defaults() {
    return DEFAULT;
  }

  /**
   * Shortens each wait by a random part of up to {@code fraction} of it, so that actions that
   * failed together do not return together.
   *
   * @param fraction from 0 to 1
   */
  public RetryPolicy withJitter(double fraction) {
    return new RetryPolicy(maxAttempts, initialBackoff, factor, maxBackoff, fraction);
  }

  /** The wait after the given failure, counted from 1, before jitter. */
  public Duration backoffAfter(int failures) {
    Require.that(failures >= 1, "Failures count from 1, but the count is " + failures);
    if (initialBackoff.isZero()) {
      return Duration.ZERO;
    }
    double nanos = initialBackoff.toNanos() * Math.pow(factor, failures - 1);
    return Duration.ofNanos(Math.min(Math.round(nanos), maxBackoff.toNanos()));
  }

  /** The number of attempts, the first included. */
  public int maxAttempts() {
    return maxAttempts;
  }

  /** The wait after the first failure. */
  public Duration initialBackoff() {
    return initialBackoff;
  }

  /** What each further failure multiplies the wait by. */
  public double factor() {
    return factor;
  }

  /** The longest wait. */
  public Duration maxBackoff() {
    return maxBackoff;
  }

  /** The largest part of a wait that chance may remove. */
  public double jitter() {
    return jitter;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof RetryPolicy that
        && maxAttempts == that.maxAttempts
        && initialBackoff.equals(that.initialBackoff)
        && Double.compare(factor, that.factor) == 0
        && maxBackoff.equals(that.maxBackoff)
        && Double.compare(jitter, that.jitter) == 0;
  }

  @Override
  public int hashCode() {
    return Objects.hash(maxAttempts, initialBackoff, factor, maxBackoff, jitter);
  }

  @Override
  public String toString() {
    return "RetryPolicy[maxAttempts=%s, initialBackoff=%s, factor=%s, maxBackoff=%s, jitter=%s]"
        .formatted(maxAttempts, initialBackoff, factor, maxBackoff, jitter);
  }
}
