package io.actionoutbox.spi;

import io.actionoutbox.ops.DeadLetterReason;
import org.jspecify.annotations.Nullable;

/**
 * Selects a sink's {@code DEAD} actions that were settled in {@code [since, until)} and meet each
 * other condition that is not null.
 *
 * @param cause the {@link Cause#summary()}
 */
public record DeadLetterQuery(
    @Nullable String lane,
    @Nullable String key,
    @Nullable String sourceId,
    @Nullable DeadLetterReason reason,
    @Nullable String cause,
    long since,
    long until) {}
