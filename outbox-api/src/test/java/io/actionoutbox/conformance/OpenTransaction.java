package io.actionoutbox.conformance;

import io.actionoutbox.EnqueueReport;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A business transaction on a thread of its own, which stays open while the test goes on. */
final class OpenTransaction implements AutoCloseable {
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final StoreFixture fixture;

  OpenTransaction(StoreFixture fixture) {
    this.fixture = fixture;
    Threads.result(thread.submit(fixture::begin));
  }

  EnqueueReport enqueue(Node node, Job job) {
    return Threads.result(thread.submit(() -> node.outbox.enqueue(node.sink, job)));
  }

  void commit() {
    end(fixture::commit);
  }

  /** Rolls back, unless it has ended. */
  @Override
  public void close() {
    if (!thread.isShutdown()) {
      end(fixture::rollback);
    }
  }

  private void end(Runnable ending) {
    try {
      Threads.result(thread.submit(ending));
    } finally {
      thread.shutdown();
    }
  }
}
