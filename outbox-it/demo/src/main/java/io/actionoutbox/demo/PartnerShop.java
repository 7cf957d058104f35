package io.actionoutbox.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;

/** Takes any partner's webhook, and keeps what its subscriber needs to check the signature. */
final class PartnerShop implements HttpHandler {
  record News(String path, String id, String timestamp, String signature, String body) {}

  private final Deque<News> received = new ConcurrentLinkedDeque<>();

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Headers headers = exchange.getRequestHeaders();
      received.addFirst(
          new News(
              exchange.getRequestURI().getPath(),
              String.valueOf(headers.getFirst("webhook-id")),
              String.valueOf(headers.getFirst("webhook-timestamp")),
              String.valueOf(headers.getFirst("webhook-signature")),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
      exchange.sendResponseHeaders(204, -1);
    }
  }

  List<News> newest() {
    return received.stream().limit(StandIns.NEWEST_SHOWN).toList();
  }
}
