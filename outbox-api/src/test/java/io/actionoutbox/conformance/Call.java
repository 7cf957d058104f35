package io.actionoutbox.conformance;

import io.actionoutbox.Delivery;
import java.time.Instant;

/** One handler call, and when it began on the store's clock. */
record Call(Node node, Instant at, Delivery<Job> delivery) {
  String name() {
    return delivery.payload().name();
  }

  String lane() {
    return delivery.lane();
  }

  String idempotencyKey() {
    return delivery.idempotencyKey();
  }

  int attempt() {
    return delivery.attempt();
  }

  long id() {
    return delivery.actionId();
  }
}
