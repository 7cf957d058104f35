package io.actionoutbox.shop.orders;

import io.actionoutbox.ActionHandler;
import io.actionoutbox.ActionSink;
import io.actionoutbox.Delivery;
import io.actionoutbox.Handles;
import io.actionoutbox.JsonbCodec;
import io.actionoutbox.Outcome;
import io.actionoutbox.RetryPolicy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Declares the warehouse's webhook, and calls it until it takes the order. */
@ApplicationScoped
@Handles("shop.notify-warehouse")
public class NotifyWarehouse implements ActionHandler<OrderPlaced> {
  private static final JsonbCodec<OrderPlaced> JSON = JsonbCodec.of(OrderPlaced.class);

  private final HttpClient http = HttpClient.newHttpClient();

  @Inject
  @ConfigProperty(name = "shop.warehouse.url")
  URI url;

  /** While an order waits for its retry, later ones for that product wait behind it. */
  @Produces
  static ActionSink<OrderPlaced> sink() {
    return ActionSink.named("shop.warehouse", JSON)
        .from("orderId", OrderPlaced::orderId)
        .handler("shop.notify-warehouse", 1)
        .idempotencyKey(order -> "order/" + order.orderId())
        .partitionBy(OrderPlaced::productId)
        .retry(RetryPolicy.of(20, Duration.ofMillis(500), 2, Duration.ofMinutes(10)))
        .timeout(Duration.ofSeconds(30))
        .build();
  }

  @Override
  public Outcome deliver(Delivery<OrderPlaced> delivery) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(url)
            .header("Content-Type", "application/json")
            // Delivery is at least once. With this header the receiver can drop a repeat.
            .header("Idempotency-Key", delivery.idempotencyKey())
            .POST(BodyPublishers.ofString(JSON.encode(delivery.payload())))
            .build();
    int status = http.send(request, BodyHandlers.discarding()).statusCode();
    if (status / 100 == 2) {
      return Outcome.delivered();
    }
    String answer = "The warehouse answered " + status;
    boolean mayPass = status >= 500 || status == 408 || status == 429;
    return mayPass ? Outcome.retryable(answer) : Outcome.permanent(answer);
  }
}
