package io.actionoutbox.cdi;

import io.actionoutbox.engine.Host;
import jakarta.enterprise.concurrent.ManagedExecutors;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** The engine's threads and ticks, once {@link OutboxTimer} has supplied them. */
final class ContainerHost implements Host {
  private final Waker waker = new Waker();
  private final Runnable startTimer;
  private volatile @Nullable Workers workers;
  private volatile boolean stopping;

  ContainerHost(Runnable startTimer) {
    this.startTimer = startTimer;
  }

  /** Call it on a thread with no caller identity: every worker descends from that thread. */
  synchronized void start(ThreadFactory threads, Runnable tick) {
    if (!stopping) {
      workers = new Workers(threads);
      waker.start(threads, tick);
    }
  }

  @Override
  public void execute(Runnable task) {
    if (workers == null) {
      startTimer.run(); // A drain from the application's start-up code has come first.
    }
    Objects.requireNonNull(workers, "The outbox has stopped").execute(task);
  }

  @Override
  public void wake() {
    waker.wake();
  }

  Waker waker() {
    return waker;
  }

  @Override
  public boolean isStoppingThread() {
    return stopping || ManagedExecutors.isCurrentThreadShutdown();
  }

  boolean isStopping() {
    return stopping;
  }

  synchronized void stopTicks() {
    stopping = true;
    waker.stop();
  }

  void stopThreads() {
    if (workers != null) {
      workers.stop();
    }
  }
}
