package io.actionoutbox.shop.orders;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.actionoutbox.ActionHandler;
import io.actionoutbox.ActionSink;
import io.actionoutbox.Outcome;
import io.actionoutbox.memory.InMemoryOutbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;

class NotifyWarehouseTest {
  private static final String SECRET = "whsec_c2hvcC13YXJlaG91c2UtdGVzdC1zZWNyZXQh";

  @Test
  void aFailedOrderHoldsBackTheProductsNextOne() {
    ActionSink<OrderPlaced> sink = new NotifyWarehouse().sink();
    List<String> calls = new ArrayList<>();
    ActionHandler<OrderPlaced> warehouse =
        delivery -> {
          calls.add(delivery.payload().orderId());
          return calls.size() == 1 ? Outcome.retryable("down") : Outcome.delivered();
        };
    InMemoryOutbox outbox = new InMemoryOutbox().register(sink, warehouse);
    outbox.enqueue(sink, new OrderPlaced("first", "teapot", 1));
    outbox.enqueue(sink, new OrderPlaced("second", "teapot", 2));

    assertThat(outbox.drain(sink).retried()).isEqualTo(1);
    outbox.advance(Duration.ofSeconds(1));
    assertThat(outbox.drain(sink).delivered()).isEqualTo(2);
    assertThat(calls).containsExactly("first", "first", "second");
  }

  @Test
  void anOrderWhoseAnswerWasLostIsShippedOnce() throws Exception {
    JdbcDataSource database = new JdbcDataSource();
    database.setUrl("jdbc:h2:mem:warehouse");
    OrderReceiver receiver = new OrderReceiver(new Webhook(SECRET), database);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/orders", exchange -> answer(exchange, receiver));
    server.start();
    try (Connection connection = database.getConnection();
        Statement sql = connection.createStatement()) {
      sql.execute("create table seen (id varchar(64) primary key)");
      sql.execute("create table shipment (details varchar(200))");
      String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/orders";
      ActionHandler<OrderPlaced> webhook = new NotifyWarehouse().handler(url, SECRET);
      ActionSink<OrderPlaced> sink = new NotifyWarehouse().sink();
      InMemoryOutbox outbox = new InMemoryOutbox().register(sink, losingTheFirstAnswer(webhook));
      outbox.enqueue(sink, new OrderPlaced("first", "teapot", 1));

      assertThat(outbox.drain(sink).retried()).isEqualTo(1);
      assertThat(shipments(sql)).isEqualTo(1);
      outbox.advance(Duration.ofSeconds(1));
      assertThat(outbox.drain(sink).delivered()).isEqualTo(1);
      assertThat(shipments(sql)).isEqualTo(1);
    } finally {
      server.stop(0);
    }
  }

  private static <T> ActionHandler<T> losingTheFirstAnswer(ActionHandler<T> handler) {
    return delivery -> {
      Outcome outcome = handler.deliver(delivery);
      return delivery.attempt() == 1 ? Outcome.retryable("lost") : outcome;
    };
  }

  private static void answer(HttpExchange exchange, OrderReceiver receiver) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      exchange.sendResponseHeaders(receiver.receive(exchange.getRequestHeaders(), body), -1);
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  private static int shipments(Statement sql) throws SQLException {
    try (ResultSet count = sql.executeQuery("select count(*) from shipment")) {
      count.next();
      return count.getInt(1);
    }
  }
}
