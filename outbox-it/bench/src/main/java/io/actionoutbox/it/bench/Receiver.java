package io.actionoutbox.it.bench;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What every handler calls. It checks that each message arrives once, and in its lane's order. */
final class Receiver implements Consumer<Message> {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final int first;
  private final int lanes;
  private final AtomicLongArray arrivedAt;
  private final CountDownLatch missing;
  private volatile @Nullable String fault;

  /** Expects the messages from number {@code first} on. */
  Receiver(int first, int count, int lanes) {
    this.first = first;
    this.lanes = lanes;
    this.arrivedAt = new AtomicLongArray(count);
    this.missing = new CountDownLatch(count);
  }

  @Override
  public void accept(Message message) {
    int index = message.number() - first;
    if (!arrivedAt.compareAndSet(index, 0, System.nanoTime())) {
      fault = message.key() + " arrived twice";
      return;
    }
    if (index >= lanes && arrivedAt.get(index - lanes) == 0) {
      fault = message.key() + " overtook its predecessor in " + message.laneName();
    }
    missing.countDown();
  }

  /** Returns once every message has arrived and {@code settled} holds. */
  void await(BooleanSupplier settled) throws InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    if (!missing.await(PATIENCE.toNanos(), TimeUnit.NANOSECONDS)) {
      fault = missing.getCount() + " messages never arrived";
    }
    while (fault == null && !settled.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        fault = "messages arrived but were never settled";
      }
      Thread.sleep(1);
    }
    if (fault != null) {
      throw new IllegalStateException("The run does not count: " + fault);
    }
  }

  /** As a {@link System#nanoTime}. */
  long arrivedAt(int index) {
    return arrivedAt.get(index);
  }
}
