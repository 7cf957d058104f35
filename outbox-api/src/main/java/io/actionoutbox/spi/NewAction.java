package io.actionoutbox.spi;

/** An action to insert. */
public record NewAction(Envelope envelope, long dueAt, Content content) {}
