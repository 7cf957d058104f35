package io.actionoutbox.ops;

/**
 * The CDI event for an action that has become a dead letter. Observe it with {@code @Observes} or
 * {@code @ObservesAsync}.
 *
 * <p>The node that recorded the letter fires it after that commit, on a thread of the outbox, with
 * a request context and with no transaction or caller identity. Events wait their turn in memory,
 * so a crash can lose the event, though never the letter.
 *
 * @param letter without its payload, which {@link io.actionoutbox.OutboxAdmin#action} gives
 */
public record DeadLetterEvent(ActionInfo letter) {}
