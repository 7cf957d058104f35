package io.actionoutbox;

import org.jspecify.annotations.Nullable;

/** The store cannot be used. The message says which operation failed and why. */
public final class OutboxUnavailableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String operation;

  /**
   * Describes a failure.
   *
   * @param operation completes "The outbox could not …"
   * @param reason the cause in words, with the fix where one is known
   */
  public OutboxUnavailableException(String operation, String reason, @Nullable Throwable cause) {
    super("The outbox could not " + operation + ": " + reason, cause);
    this.operation = operation;
  }

  /** What the outbox was doing. */
  public String operation() {
    return operation;
  }
}
