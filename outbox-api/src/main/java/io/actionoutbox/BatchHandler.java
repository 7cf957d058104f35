package io.actionoutbox;

import java.util.List;

/**
 * Handles up to {@link ActionSink.Builder#batchSize} consecutive actions of one lane in one call,
 * for receivers with a bulk API. A batch is what is due now: it never waits to fill up.
 *
 * @param <T> the payload type
 */
@FunctionalInterface
public interface BatchHandler<T> extends ActionHandler<T> {

  /**
   * Makes one attempt at each action, in lane order.
   *
   * <p>Outcomes count up to the first that makes the lane wait. The actions behind that one, and
   * those beyond the end of a shorter list, come again and spend no attempt. So when the receiver
   * is down, return a list of one {@link Outcome#retryable}.
   *
   * <p>If the call throws or times out, nothing says which action is at fault. The batch then comes
   * again in halves, and an attempt is spent only by an action that fails alone.
   *
   * @param batch never empty
   * @return the outcome of each action in turn, at least that of the first
   */
  List<Outcome> deliverAll(List<Delivery<T>> batch) throws Exception;

  /** A batch of one. */
  @Override
  @SuppressWarnings("FunctionalInterfaceMethodChanged") // It only wraps and unwraps.
  default Outcome deliver(Delivery<T> delivery) throws Exception {
    return deliverAll(List.of(delivery)).get(0);
  }
}
