package io.actionoutbox.spi;

import io.actionoutbox.ops.DeadLetterReason;

/**
 * What like dead letters share.
 *
 * @param summary at most 200 code points, and possibly empty
 */
public record Cause(DeadLetterReason reason, String summary) {}
