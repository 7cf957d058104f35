package io.actionoutbox.engine;

import io.actionoutbox.ActionHandler;
import io.actionoutbox.ActionSink;
import org.jspecify.annotations.Nullable;

/**
 * A sink as one node runs it.
 *
 * @param handler null on a node that only enqueues
 * @param background whether ticks deliver it; if not, only {@code drain} does
 * @param workers the most of the node's workers that it may use
 * @param maxPayloadBytes in UTF-8, at most {@link #LARGEST_PAYLOAD_LIMIT}
 * @param <T> the payload type
 */
public record SinkSetup<T>(
    ActionSink<T> sink,
    @Nullable ActionHandler<T> handler,
    boolean background,
    int workers,
    int maxPayloadBytes) {

  /** 1 MiB. */
  public static final int DEFAULT_PAYLOAD_LIMIT = 1 << 20;

  /** 16 MiB. */
  public static final int LARGEST_PAYLOAD_LIMIT = 16 << 20;

  /** A sink that is delivered in the background within the default limits. */
  public static <T> SinkSetup<T> of(ActionSink<T> sink, ActionHandler<T> handler) {
    return new SinkSetup<>(sink, handler, true, Integer.MAX_VALUE, DEFAULT_PAYLOAD_LIMIT);
  }
}
