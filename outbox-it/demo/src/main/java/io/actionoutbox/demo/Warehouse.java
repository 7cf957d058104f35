package io.actionoutbox.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A webhook that fails its first order twice, its second never, its third once, and so on. */
final class Warehouse implements HttpHandler {
  record Call(int number, int attempt, int status, String productId, int quantity, long at) {}

  private static final List<Integer> FAILURES = List.of(2, 0, 1);

  private final Map<String, Call> lastCallByKey = new HashMap<>();
  private final Deque<Call> calls = new ArrayDeque<>();

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String key = String.valueOf(exchange.getRequestHeaders().getFirst("Idempotency-Key"));
      JsonNode order = StandIns.JSON.readTree(exchange.getRequestBody());
      exchange.sendResponseHeaders(answer(key, order).status(), -1);
    }
  }

  synchronized List<Call> newest() {
    return calls.stream().limit(StandIns.NEWEST_SHOWN).toList();
  }

  private synchronized Call answer(String key, JsonNode order) {
    Call last = lastCallByKey.get(key);
    int number = last == null ? lastCallByKey.size() + 1 : last.number();
    int attempt = last == null ? 1 : last.attempt() + 1;
    Call call =
        new Call(
            number,
            attempt,
            attempt > FAILURES.get((number - 1) % FAILURES.size()) ? 200 : 503,
            order.path("productId").asText(),
            order.path("quantity").asInt(),
            System.currentTimeMillis());
    lastCallByKey.put(key, call);
    calls.addFirst(call);
    return call;
  }
}
