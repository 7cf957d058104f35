package io.actionoutbox.conformance;

import static io.actionoutbox.conformance.Job.job;
import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.Outcome;

/** Holds one handler call until the test lets it return. */
final class Gate {

  private final Threads threads;
  private volatile Outcome outcome;
  private volatile boolean reached;
  private volatile boolean interrupted;
  private volatile boolean deaf;

  Gate(Threads threads) {
    this.threads = threads;
  }

  Gate ignoringInterrupts() {
    deaf = true;
    return this;
  }

  /** Lets the call succeed. Nothing is settled until its node runs again. */
  void open() {
    open(Outcome.delivered());
  }

  void open(Outcome outcome) {
    assertThat(reached).as("the handler has reached the gate").isTrue();
    release(outcome);
    threads.awaitRest();
  }

  void release(Outcome outcome) {
    this.outcome = outcome;
    threads.unparkAll();
  }

  boolean isOpen() {
    return outcome != null;
  }

  boolean wasReached() {
    return reached;
  }

  boolean wasInterrupted() {
    return interrupted;
  }

  Outcome pass() throws InterruptedException {
    reached = true;
    while (!isOpen()) {
      if (threads.parkAt(this)) {
        interrupted = true;
        if (!deaf) {
          throw new InterruptedException();
        }
      }
    }
    return outcome;
  }

  /** Holds a decoder instead of a handler. */
  Job decode(String text, int handlerVersion) throws InterruptedException {
    pass();
    return job(text);
  }
}
