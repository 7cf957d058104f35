package io.actionoutbox.ops;

import org.jspecify.annotations.Nullable;

/**
 * Which part of a list to take.
 *
 * @param cursor from the part before, or null for the first
 * @param limit from 1 to 1,000
 */
public record PageRequest(@Nullable String cursor, int limit) {
  private static final int LARGEST = 1000;

  /** Checks the limit. */
  public PageRequest {
    if (limit < 1 || limit > LARGEST) {
      throw new IllegalArgumentException(
          "The limit must be from 1 to " + LARGEST + ", but is " + limit);
    }
  }

  /** The first {@code limit} items. */
  public static PageRequest first(int limit) {
    return new PageRequest(null, limit);
  }

  /** The same number of items, from a cursor on. */
  public PageRequest after(@Nullable String cursor) {
    return new PageRequest(cursor, limit);
  }
}
