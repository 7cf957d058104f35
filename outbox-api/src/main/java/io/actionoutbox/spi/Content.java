package io.actionoutbox.spi;

import org.jspecify.annotations.Nullable;

/**
 * The part of an action that is read only to deliver or show it.
 *
 * @param payload possibly empty, and at most 16 MiB in UTF-8
 * @param traceContext of the enqueue call, at most 1,024 ASCII characters
 */
public record Content(String payload, @Nullable String traceContext) {}
