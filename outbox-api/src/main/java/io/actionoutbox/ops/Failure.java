package io.actionoutbox.ops;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One failed attempt.
 *
 * @param attempt from 1, and from 1 again after a replay
 * @param detail what the handler said or threw, at most 2,000 characters
 * @param stackTrace of what was thrown, at most 8,000 characters
 */
public record Failure(int attempt, Instant at, String detail, @Nullable String stackTrace) {}
