package io.actionoutbox.handlers;

import org.jspecify.annotations.Nullable;

/** Stands in for what a user's function threw: the same types and stacks, without the messages. */
final class WithheldException extends Exception {
  private static final int CAUSES_KEPT = 5;

  private WithheldException(String message, Throwable original, int depth) {
    super(message, causeOf(original, depth));
    setStackTrace(original.getStackTrace());
  }

  /** Parsers quote their input, which here may be an address with a token, or a secret. */
  static <T, R> @Nullable R around(String what, FromPayload<? super T, R> function, T payload)
      throws WithheldException, InterruptedException {
    try {
      return function.apply(payload);
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception e) {
      throw new WithheldException(
          "The function for the webhook's %s threw %s. Its message is withheld: it may hold a secret"
              .formatted(what, e.getClass().getName()),
          e,
          0);
    }
  }

  private static @Nullable Throwable causeOf(Throwable original, int depth) {
    Throwable cause = original.getCause();
    return cause == null || depth == CAUSES_KEPT
        ? null
        : new WithheldException(cause.getClass().getName(), cause, depth + 1);
  }
}
