package io.actionoutbox;

/**
 * Performs the effect of an action. Mark the bean or its producer with {@link Handles}.
 *
 * <p>Calls run outside any transaction, with the request context active and no caller identity.
 * Different lanes call one handler at the same time. After a crash an action may be delivered
 * again, so pass {@link Delivery#idempotencyKey()} to the receiver.
 *
 * @param <T> the payload type
 */
@FunctionalInterface
public interface ActionHandler<T> {

  /**
   * Makes one attempt. Anything thrown counts as {@link Outcome#retryable}.
   *
   * <p>A {@code @Transactional} or EJB handler commits when it returns, even with a failure. Throw
   * an unchecked exception to roll its work back.
   */
  Outcome deliver(Delivery<T> delivery) throws Exception;
}
