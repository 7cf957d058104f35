package io.actionoutbox.cdi;

import java.lang.reflect.UndeclaredThrowableException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** What a piece of work returned or threw. */
record Attempt<R>(@Nullable R result, @Nullable Throwable failure) {

  static <R> Attempt<R> of(Callable<R> work) {
    try {
      return new Attempt<>(work.call(), null);
    } catch (Throwable e) {
      return new Attempt<>(null, e);
    }
  }

  @SuppressWarnings("NullAway") // The result is null only if the work returned null.
  R get() throws Exception {
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure != null) {
      throw failure instanceof Exception e ? e : new UndeclaredThrowableException(failure);
    }
    return result;
  }

  /** For work that declares no checked exception. */
  R getUnchecked() {
    try {
      return get();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new UndeclaredThrowableException(e);
    }
  }
}
