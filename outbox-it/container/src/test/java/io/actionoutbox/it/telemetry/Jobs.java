package io.actionoutbox.it.telemetry;

import io.actionoutbox.ActionHandler;
import io.actionoutbox.ActionSink;
import io.actionoutbox.Handles;
import io.actionoutbox.JsonbCodec;
import io.actionoutbox.Outbox;
import io.actionoutbox.Outcome;
import io.actionoutbox.RetryPolicy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** A sink whose handler does what the start of the key says. */
@ApplicationScoped
public class Jobs {
  static final String SECRET = "card-4111111111111111";

  private static final ActionSink<Job> SINK =
      ActionSink.named("jobs", JsonbCodec.of(Job.class))
          .handler("run-job", 1)
          .idempotencyKey(Job::key)
          .retry(RetryPolicy.of(2, Duration.ofMillis(10), 1, Duration.ofMillis(10)))
          .build();

  public record Job(String key, String secret) {}

  @Inject Outbox outbox;

  @Produces
  static ActionSink<Job> sink() {
    return SINK;
  }

  @Produces
  @Handles("run-job")
  static ActionHandler<Job> handler() {
    return delivery -> {
      if (delivery.key().startsWith("flaky") && delivery.attempt() == 1) {
        throw new IOException("Connection refused");
      }
      return delivery.key().startsWith("dead") ? Outcome.permanent("refused") : Outcome.delivered();
    };
  }

  @Transactional
  public void enqueue(List<String> keys) {
    outbox.enqueueAll(SINK, keys.stream().map(key -> new Job(key, SECRET)).toList());
  }
}
