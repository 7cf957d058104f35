package io.actionoutbox.handlers;

import static io.actionoutbox.handlers.Call.retryable;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.actionoutbox.Outcome;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(90)
class WebhookTlsTest {
  private SSLContext tls;
  private HttpsServer server;

  @BeforeEach
  void start() throws Exception {
    tls = SelfSigned.context();
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.createContext("/", exchange -> exchange.sendResponseHeaders(204, -1));
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void onlyATrustedCertificateForThatHostGetsTheRequest() throws Exception {
    assertThat(retryable(to("127.0.0.1").build().deliver(Call.ANY))).contains("SSL");
    assertThat(retryable(to("localhost").sslContext(tls).build().deliver(Call.ANY)))
        .contains("SSL");
    assertThat(to("127.0.0.1").sslContext(tls).build().deliver(Call.ANY))
        .isEqualTo(Outcome.delivered());
  }

  @Test
  void anEgressProxyIsAskedForATunnelAndLearnsOnlyHostAndPort() throws Exception {
    List<String> asked = new CopyOnWriteArrayList<>();
    Wire.Script tunnel =
        client -> {
          client.in().lines().takeWhile(line -> !line.isEmpty()).forEach(asked::add);
          client.say("HTTP/1.1 200 Connection established\r\n\r\n");
          Wire.Peer inside = client.secured(tls);
          inside.readUpTo("");
          inside.say("HTTP/1.1 410 Gone\r\nContent-Length: 0\r\n\r\n");
          inside.listenUntilHangUp();
        };
    try (Wire proxy = new Wire(tunnel)) {
      Outcome outcome = through(proxy).header("X-Api-Key", "token").build().deliver(Call.ANY);

      assertThat(Call.permanent(outcome)).endsWith("answered 410");
      assertThat(asked)
          .startsWith("CONNECT 127.0.0.1:" + server.getAddress().getPort() + " HTTP/1.1")
          .noneMatch(line -> line.contains("token") || line.contains("webhook"));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 407, 410})
  void aRefusedTunnelIsRetriedAndNotBypassed(int status) throws Exception {
    Wire.Script refusal =
        client -> {
          client.readUpTo("");
          client.say("HTTP/1.1 " + status + " No\r\nContent-Length: 0\r\n\r\n");
        };
    try (Wire proxy = new Wire(refusal)) {
      assertThat(retryable(through(proxy).build().deliver(Call.ANY)))
          .endsWith("Tunnel failed, got: " + status);
    }
  }

  @Test
  void aSilentProxyIsGivenUpOn() throws Exception {
    try (Wire proxy = new Wire(Wire.Peer::listenUntilHangUp)) {
      WebhookHandler<String> handler = through(proxy).timeout(Duration.ofMillis(200)).build();

      assertThat(retryable(handler.deliver(Call.ANY))).contains("timed out");
    }
  }

  @Test
  void aHandshakeThatStallsEndsAtTheConnectTimeout() throws Exception {
    try (Wire silent = new Wire(Wire.Peer::listenUntilHangUp)) {
      WebhookHandler<String> handler =
          WebhookHandler.<String>to("https://127.0.0.1:" + silent.port())
              .unsigned()
              .connectTimeout(Duration.ofMillis(200))
              .timeout(Duration.ofHours(1))
              .build();

      assertThat(retryable(handler.deliver(Call.ANY))).contains("connect timed out");
    }
  }

  private WebhookHandler.Builder<String> through(Wire proxy) {
    return to("127.0.0.1").sslContext(tls).egressProxy("127.0.0.1", proxy.port());
  }

  private WebhookHandler.Builder<String> to(String host) {
    String address = "https://" + host + ":" + server.getAddress().getPort() + "/?key=token";
    return WebhookHandler.<String>to(address).secret(Receiver.SECRET);
  }
}
