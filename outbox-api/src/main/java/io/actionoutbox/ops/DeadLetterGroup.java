package io.actionoutbox.ops;

/**
 * Dead letters that failed alike.
 *
 * @param cause the first line of their last failure, with what looks like an id blanked out
 */
public record DeadLetterGroup(String sink, DeadLetterReason reason, String cause, long count) {}
