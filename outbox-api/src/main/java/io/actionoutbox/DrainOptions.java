package io.actionoutbox;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How much one {@link OutboxAdmin#drain} does. Immutable: each method returns a copy. */
public final class DrainOptions {
  private static final DrainOptions DEFAULTS = new DrainOptions(100, null);

  private final int limit;
  private final @Nullable String lane;

  private DrainOptions(int limit, @Nullable String lane) {
    this.limit = limit;
    this.lane = lane;
  }

  /** Up to 100 attempts, from all lanes. */
  public static DrainOptions defaults() {
    return DEFAULTS;
  }

  /** Makes at most this many attempts. */
  public DrainOptions limit(int limit) {
    Require.that(limit >= 1, "The drain limit must be at least 1, but is " + limit);
    return new DrainOptions(limit, lane);
  }

  /** The most attempts to make. */
  public int limit() {
    return limit;
  }

  /** Delivers from this lane alone. */
  public DrainOptions lane(String lane) {
    return new DrainOptions(limit, Objects.requireNonNull(lane, "lane"));
  }

  /** The only lane to deliver from, if any. */
  public Optional<String> lane() {
    return Optional.ofNullable(lane);
  }
}
