package io.actionoutbox.demo;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.actionoutbox.it.servers.Loopback;
import jakarta.mail.MessagingException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;

/** The world outside the shop: a mail server, a warehouse, and a view of what reached them. */
public final class StandIns implements AutoCloseable {
  static final int NEWEST_SHOWN = 50;
  static final ObjectMapper JSON = new ObjectMapper();

  private final MailServer mailServer = new MailServer();
  private final Warehouse warehouse = new Warehouse();
  private final HttpServer http;

  /** Starts them on free ports. */
  public StandIns() throws IOException {
    http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    http.createContext("/orders", warehouse);
    http.createContext("/arrivals", this::arrivals);
    http.start();
  }

  /** The configuration that points the shop at them. */
  public Map<String, String> shopSettings() {
    String base = "http://" + Loopback.HOST + ":" + http.getAddress().getPort();
    return Map.ofEntries(
        Map.entry("shop.smtp.host", Loopback.HOST),
        Map.entry("shop.smtp.port", Integer.toString(mailServer.port())),
        Map.entry("shop.warehouse.url", base + "/orders"),
        Map.entry("shop.stand-ins.url", base + "/arrivals"));
  }

  private void arrivals(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body =
          JSON.writeValueAsBytes(Map.of("mails", mailServer.newest(), "calls", warehouse.newest()));
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    } catch (MessagingException e) {
      throw new IOException(e);
    }
  }

  @Override
  public void close() {
    http.stop(0);
    mailServer.stop();
  }
}
