package io.actionoutbox.engine;

import io.actionoutbox.ActionHandler;
import io.actionoutbox.ActionSink;
import io.actionoutbox.Delivery;
import io.actionoutbox.Outcome;
import io.actionoutbox.RetryPolicy;
import io.actionoutbox.ops.DeadLetterReason;
import io.actionoutbox.spi.ActionRow;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes one attempt at an action: decodes it, calls its handler and judges the outcome. */
final class Courier<T> {
  private final Node node;
  private final ActionSink<T> sink;
  private final @Nullable ActionHandler<T> handler;

  Courier(Node node, SinkSetup<T> setup) {
    this.node = node;
    this.sink = setup.sink();
    this.handler = setup.handler();
  }

  /**
   * Never throws.
   *
   * @param returned run as soon as the handler has returned or thrown
   */
  Verdict attempt(Run.Job job, Runnable returned) {
    Instant deadline = Instant.now().plus(sink.timeout());
    ActionRow action = job.action();
    T payload;
    try {
      payload = decode(sink, job.content().payload(), action.envelope().handlerVersion());
    } catch (Exception | StackOverflowError e) {
      return node.isStoppingThread()
          ? new Verdict.Interrupted()
          : new Verdict.Dead(DeadLetterReason.PAYLOAD_POISON, Problem.undecodable(e));
    } catch (Throwable notThePayloadsFault) {
      return failed(action, Problem.undecodable(notThePayloadsFault));
    }
    Delivery<T> delivery = new Attempt<>(payload, job.content().payload(), action, deadline);
    try {
      return judge(
          action,
          node.observer()
              .around(
                  delivery,
                  job.content().traceContext(),
                  () -> {
                    try {
                      return Objects.requireNonNull(handler).deliver(delivery);
                    } finally {
                      returned.run();
                    }
                  }));
    } catch (Throwable thrown) {
      return failed(action, Problem.thrown(thrown));
    }
  }

  static <T> T decode(ActionSink<T> sink, String text, int version) throws Exception {
    return Objects.requireNonNull(sink.codec().decode(text, version), "The codec returned null");
  }

  private Verdict judge(ActionRow action, @Nullable Outcome outcome) {
    if (outcome instanceof Outcome.Delivered) {
      return new Verdict.Delivered();
    } else if (outcome instanceof Outcome.Retryable retryable) {
      return failed(action, Problem.said(retryable.detail()));
    } else if (outcome instanceof Outcome.RetryAfter retry) {
      return failed(action, Problem.said(retry.detail()), retry.delay());
    } else if (outcome instanceof Outcome.Permanent permanent) {
      return new Verdict.Dead(DeadLetterReason.PERMANENT, Problem.said(permanent.detail()));
    } else if (outcome instanceof Outcome.Snooze snooze) {
      return new Verdict.Snooze(snooze.delay());
    }
    return failed(action, Problem.said("The handler returned null instead of an Outcome"));
  }

  /**
   * @param where holds the stack of the handler when its time was up
   */
  Verdict timedOut(ActionRow action, Throwable where) {
    return failed(action, Problem.thrown(where));
  }

  private Verdict failed(ActionRow action, Problem problem) {
    RetryPolicy policy = sink.retry();
    long backoff = policy.backoffAfter(action.progress().attempts() + 1).toNanos();
    return failed(
        action,
        problem,
        Duration.ofNanos(
            backoff - (long) (policy.jitter() * node.host().random() * (double) backoff)));
  }

  private Verdict failed(ActionRow action, Problem problem, Duration delay) {
    if (node.isStoppingThread()) {
      return new Verdict.Interrupted();
    }
    return action.progress().attempts() + 1 >= sink.retry().maxAttempts()
        ? new Verdict.Dead(DeadLetterReason.ATTEMPTS_EXHAUSTED, problem)
        : new Verdict.Retry(delay, problem);
  }
}
