package io.actionoutbox.engine;

/**
 * When a handler returned.
 *
 * @param notBefore a time that the store's clock had certainly reached
 * @param order its place in the node's {@link EventOrder}
 */
record Moment(long notBefore, long order) {}
