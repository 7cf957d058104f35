package io.actionoutbox.it.cdi;

import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.Dependent;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;

/** The application's own executor. */
@Dependent
public class Background {
  @Resource ManagedExecutorService executor;

  <R> Future<R> submit(Callable<R> task) {
    return executor.submit(task);
  }
}
