package io.actionoutbox.ops;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a list.
 *
 * @param next the cursor for {@link PageRequest#after}, or null on the last page
 * @param <T> the item type
 */
public record Page<T>(List<T> items, @Nullable String next) {}
