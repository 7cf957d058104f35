package io.actionoutbox.engine;

import io.actionoutbox.spi.ActionRow;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One handler call in progress. Its crew's lock guards all that changes. */
final class Call {
  /** How long an interrupted handler has to return before its thread is given up. */
  static final Duration GRACE = Duration.ofSeconds(5);

  private final Run run;
  private final List<Run.Job> jobs;
  private final Thread thread = Thread.currentThread();
  private final long startedAt;
  private long deadline;
  private volatile @Nullable Throwable timeout;
  private volatile @Nullable Moment returned;

  Call(Run run, List<Run.Job> jobs, long now, Duration timeLimit) {
    this.run = run;
    this.jobs = jobs;
    this.startedAt = now;
    this.deadline = now + timeLimit.toNanos();
  }

  Run run() {
    return run;
  }

  List<Run.Job> jobs() {
    return jobs;
  }

  List<ActionRow> actions() {
    return jobs.stream().map(Run.Job::action).toList();
  }

  long startedAt() {
    return startedAt;
  }

  /** When it is to be interrupted or, after that, given up. */
  long deadline() {
    return deadline;
  }

  /** Where the handler was when its time was up, or null if it is still in time. */
  @Nullable Throwable timeout() {
    return timeout;
  }

  void timeOut(long now, Duration timeLimit) {
    timeout = new TimeoutException("The handler timed out after " + timeLimit);
    timeout.setStackTrace(thread.getStackTrace());
    deadline = now + GRACE.toNanos();
    interrupt();
  }

  void interrupt() {
    thread.interrupt();
  }

  boolean hasReturned() {
    return returned != null;
  }

  /** The moment of the first call of this method. */
  Moment returned(Node node) {
    Moment moment = returned;
    if (moment == null) {
      moment = new Moment(node.now(), node.eventOrder().next());
      returned = moment;
    }
    return moment;
  }
}
