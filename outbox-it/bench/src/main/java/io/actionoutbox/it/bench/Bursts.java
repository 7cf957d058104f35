package io.actionoutbox.it.bench;

import io.actionoutbox.OutboxAdmin;
import java.util.List;
import java.util.function.Consumer;

/**
 * Commits a backlog in one transaction to a running outbox, and times its delivery. The same code
 * runs inside a server and outside.
 */
final class Bursts implements Consumer<Message> {
  private volatile Receiver receiver = new Receiver(0, 0, 1);
  private int total;

  @Override
  public void accept(Message message) {
    receiver.accept(message);
  }

  /** Messages per second, from the commit until all are settled. */
  double drain(Shape shape, int size, Consumer<List<Message>> commit, OutboxAdmin admin)
      throws InterruptedException {
    receiver = new Receiver(total, size, shape.lanes);
    commit.accept(Message.range(total, total + size, shape.lanes));
    long start = System.nanoTime();
    total += size;
    receiver.await(() -> admin.sinks().get(0).totals().delivered() == total);
    return size * 1e9 / (double) (System.nanoTime() - start);
  }
}
