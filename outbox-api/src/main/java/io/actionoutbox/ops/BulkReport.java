package io.actionoutbox.ops;

import org.jspecify.annotations.Nullable;

/**
 * One batch of a bulk change.
 *
 * @param changed the dead letters replayed or discarded
 * @param skipped those that stay because of {@link ChangeResult#KEY_IN_USE}
 * @param next the cursor of the next batch, or null after the last
 */
public record BulkReport(int changed, int skipped, @Nullable String next) {}
