package io.actionoutbox.jpa;

import java.util.concurrent.Callable;

/** Runs code that declares checked exceptions. */
final class Checked {
  private Checked() {}

  static <R> R get(Callable<R> work) {
    try {
      return work.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  static void run(Work work) {
    get(
        () -> {
          work.run();
          return true;
        });
  }

  interface Work {
    void run() throws Exception;
  }
}
