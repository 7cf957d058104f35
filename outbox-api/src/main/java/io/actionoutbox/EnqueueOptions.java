package io.actionoutbox;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one enqueue call does differently from its sink. Immutable: each method returns a copy. */
public final class EnqueueOptions {
  private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59Z");
  private static final EnqueueOptions DEFAULTS =
      new EnqueueOptions(null, null, Duration.ZERO, Instant.EPOCH);

  private final @Nullable Deduplicate mode;
  private final @Nullable String key;
  private final Duration delay;
  private final Instant notBefore;

  private EnqueueOptions(
      @Nullable Deduplicate mode, @Nullable String key, Duration delay, Instant notBefore) {
    this.mode = mode;
    this.key = key;
    this.delay = delay;
    this.notBefore = notBefore;
  }

  /** The sink's mode and key, due at once. */
  public static EnqueueOptions defaults() {
    return DEFAULTS;
  }

  /** Uses this mode instead of the sink's. */
  public EnqueueOptions deduplicate(Deduplicate mode) {
    return new EnqueueOptions(Objects.requireNonNull(mode, "mode"), key, delay, notBefore);
  }

  /** The mode that replaces the sink's, if any. */
  public Optional<Deduplicate> deduplicate() {
    return Optional.ofNullable(mode);
  }

  /** Uses this key instead of the sink's. Without {@code partitionBy} it is the lane too. */
  public EnqueueOptions key(String key) {
    Require.that(key != null, "The key is null");
    return new EnqueueOptions(mode, key, delay, notBefore);
  }

  /** The key that replaces the sink's, if any. */
  public Optional<String> key() {
    return Optional.ofNullable(key);
  }

  /**
   * Waits this long from the call, on the database's clock, and then joins the back of the lane.
   * Together with {@link #notBefore(Instant)}, the later time counts.
   */
  public EnqueueOptions delay(Duration delay) {
    return new EnqueueOptions(mode, key, Require.notNegative("The delay", delay), notBefore);
  }

  /** The delay, zero by default. */
  public Duration delay() {
    return delay;
  }

  /** Joins the back of the lane at this time on the database's clock, or at once if it is past. */
  public EnqueueOptions notBefore(Instant time) {
    Require.that(!time.isAfter(LATEST), "notBefore must be before the year 10000, but is " + time);
    return new EnqueueOptions(
        mode, key, delay, time.isBefore(Instant.EPOCH) ? Instant.EPOCH : time);
  }

  /** The earliest time, the epoch by default. */
  public Instant notBefore() {
    return notBefore;
  }
}
