package io.actionoutbox.cdi.telemetry;

import io.actionoutbox.Delivery;
import java.time.Instant;

record TestDelivery(
    String payload,
    String key,
    String idempotencyKey,
    String lane,
    int attempt,
    long actionId,
    String sink,
    int handlerVersion,
    Instant enqueuedAt,
    Instant deadline)
    implements Delivery<String> {
  static final String SECRET = "secret";
  static final TestDelivery IN_TIME = until(Instant.MAX);
  static final TestDelivery OVERDUE = until(Instant.EPOCH);

  private static TestDelivery until(Instant deadline) {
    return new TestDelivery(
        SECRET, SECRET, SECRET, SECRET, 3, 42, "mail", 1, Instant.EPOCH, deadline);
  }

  @Override
  public String payloadText() {
    return payload();
  }
}
