package io.actionoutbox.jpa;

import io.actionoutbox.OutboxUnavailableException;
import java.sql.SQLException;
import java.util.function.Supplier;

/** Turns what providers, pools and transaction managers throw into the store's one exception. */
final class Failures {
  private Failures() {}

  static <R> R asUnavailable(String operation, Supplier<R> work) {
    try {
      return work.get();
    } catch (OutboxUnavailableException | Passing e) {
      throw e;
    } catch (RuntimeException e) {
      throw new OutboxUnavailableException(operation, reason(e), e);
    }
  }

  /** The database's own words if it had any, since each wrapper only says that something failed. */
  static String reason(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException) {
        return String.valueOf(cause.getMessage());
      }
    }
    return failure.toString();
  }

  /** Carries what the caller's work threw past the store's own handling of failures. */
  static final class Passing extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final RuntimeException thrown;

    Passing(RuntimeException thrown) {
      super(null, thrown, false, false);
      this.thrown = thrown;
    }
  }
}
