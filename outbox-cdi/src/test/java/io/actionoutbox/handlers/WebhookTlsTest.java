package io.actionoutbox.handlers;

import static io.actionoutbox.handlers.Call.retryable;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.actionoutbox.Outcome;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WebhookTlsTest {
  private static final String PASSWORD = "password";

  @TempDir Path directory;

  @Test
  void onlyATrustedCertificateForThatHostGetsTheRequest() throws Exception {
    SSLContext tls = selfSignedFor("ip:127.0.0.1");
    HttpsServer server =
        HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.createContext("/", exchange -> exchange.sendResponseHeaders(204, -1));
    server.start();
    try {
      int port = server.getAddress().getPort();
      assertThat(retryable(to("127.0.0.1", port).build().deliver(Call.ANY))).contains("SSL");
      assertThat(retryable(to("localhost", port).sslContext(tls).build().deliver(Call.ANY)))
          .contains("SSL");
      assertThat(to("127.0.0.1", port).sslContext(tls).build().deliver(Call.ANY))
          .isEqualTo(Outcome.delivered());
    } finally {
      server.stop(0);
    }
  }

  private static WebhookHandler.Builder<String> to(String host, int port) {
    return WebhookHandler.<String>to("https://" + host + ":" + port).secret(Receiver.SECRET);
  }

  private SSLContext selfSignedFor(String name) throws Exception {
    Path file = directory.resolve("keys.p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=receiver"));
    command.addAll(
        List.of("-ext", "san=" + name, "-storepass", PASSWORD, "-keystore", file.toString()));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();

    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, PASSWORD.toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return tls;
  }
}
