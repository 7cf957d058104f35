package io.actionoutbox.cdi;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Asks for ticks on a thread of its own, so that no caller waits for the timer's lock, nor for the
 * milliseconds that a container timer takes. It also steps in when such a timer fails to fire.
 */
final class Waker {
  private static final System.Logger LOG = System.getLogger(Waker.class.getName());
  private static final Duration PATIENCE = Duration.ofMillis(250);

  /** Servers refuse calls for a while as an application starts or stops, which is no fault. */
  private static final long REFUSALS_BEFORE_WARNING = Duration.ofMinutes(1).dividedBy(PATIENCE);

  private final AtomicBoolean wanted = new AtomicBoolean(true);
  private volatile @Nullable Thread thread;
  private volatile long tickDueAt = System.nanoTime();
  private volatile boolean stopped;
  private long refusals;

  void start(ThreadFactory threads, Runnable tick) {
    Thread started = Workers.thread(threads, "waker", () -> run(tick));
    thread = started;
    started.start();
  }

  void wake() {
    if (!wanted.getAndSet(true)) {
      LockSupport.unpark(thread);
    }
  }

  /** Tells when the timer should cause the next tick, as a {@link System#nanoTime}. */
  void expectTickAt(long nanoTime) {
    tickDueAt = nanoTime;
  }

  private void run(Runnable tick) {
    while (!stopped) {
      // A server may interrupt its threads before it stops the application, and leases need ticks.
      Thread.interrupted();
      boolean due = wanted.getAndSet(false) || System.nanoTime() - tickDueAt > PATIENCE.toNanos();
      if (!due || !succeeds(tick)) {
        LockSupport.parkNanos(this, PATIENCE.toNanos());
      }
    }
  }

  private boolean succeeds(Runnable tick) {
    try {
      tick.run();
      refusals = 0;
      return true;
    } catch (RuntimeException | Error e) {
      wanted.set(true);
      Level level = ++refusals == REFUSALS_BEFORE_WARNING ? Level.WARNING : Level.DEBUG;
      LOG.log(level, "The server refuses calls to the outbox timer. Delivery waits for it", e);
      return false;
    }
  }

  void stop() {
    stopped = true;
    Thread running = thread;
    if (running == null) {
      return;
    }
    LockSupport.unpark(running);
    try {
      running.join(PATIENCE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    running.interrupt(); // It may be waiting for a start-up that has failed.
  }
}
