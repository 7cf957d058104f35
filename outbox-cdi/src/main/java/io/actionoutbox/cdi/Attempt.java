package io.actionoutbox.cdi;

import java.lang.reflect.UndeclaredThrowableException;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries work's result or failure across a boundary, so that the server logs no failure. */
final class Attempt<R> implements Runnable {
  private final Callable<R> work;
  private @Nullable R result;
  private @Nullable Throwable failure;

  Attempt(Callable<R> work) {
    this.work = work;
  }

  static <R> Attempt<R> within(Consumer<Runnable> boundary, Callable<R> work) {
    Attempt<R> attempt = new Attempt<>(work);
    boundary.accept(attempt);
    return attempt;
  }

  @Override
  public void run() {
    try {
      result = work.call();
    } catch (Throwable e) {
      failure = e;
    }
  }

  @Nullable Throwable failure() {
    return failure;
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
