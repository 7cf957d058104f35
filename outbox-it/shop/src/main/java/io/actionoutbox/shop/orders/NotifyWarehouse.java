package io.actionoutbox.shop.orders;

import io.actionoutbox.ActionHandler;
import io.actionoutbox.ActionSink;
import io.actionoutbox.Handles;
import io.actionoutbox.JsonbCodec;
import io.actionoutbox.RetryPolicy;
import io.actionoutbox.handlers.WebhookHandler;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import java.time.Duration;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Declares the warehouse's webhook, which is called until it takes the order. */
@Dependent
public class NotifyWarehouse {

  /** While an order waits for its retry, later ones for that product wait behind it. */
  @Produces
  ActionSink<OrderPlaced> sink() {
    return ActionSink.named("shop.warehouse", JsonbCodec.of(OrderPlaced.class))
        .from("orderId", OrderPlaced::orderId)
        .handler("shop.notify-warehouse", 1)
        .idempotencyKey(order -> "order/" + order.orderId())
        .partitionBy(OrderPlaced::productId)
        .retry(RetryPolicy.of(20, Duration.ofMillis(500), 2, Duration.ofMinutes(10)))
        .maxConcurrency(4) // All that the warehouse takes, however many nodes the shop has.
        .build();
  }

  @Produces
  @Handles("shop.notify-warehouse")
  ActionHandler<OrderPlaced> handler(
      @ConfigProperty(name = "shop.warehouse.url") String url,
      @ConfigProperty(name = "shop.warehouse.secret") String secret) {
    return WebhookHandler.<OrderPlaced>to(url).secret(secret).build();
  }
}
