package io.actionoutbox.spi;

import org.jspecify.annotations.Nullable;

/**
 * One failed attempt. An action may have the same attempt number twice, around a replay.
 *
 * @param detail at most 2,000 code points
 * @param stackTrace at most 8,000 code points
 */
public record FailureRow(
    long actionId, int attempt, long at, String detail, @Nullable String stackTrace) {}
