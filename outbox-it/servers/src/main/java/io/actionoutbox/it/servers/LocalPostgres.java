package io.actionoutbox.it.servers;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.time.Duration;

/** A throw-away PostgreSQL from the binaries on the class path. It runs as root too. */
public final class LocalPostgres implements AutoCloseable {
  private final EmbeddedPostgres postgres;

  /** Starts it on a free port. */
  public LocalPostgres() throws IOException {
    postgres =
        EmbeddedPostgres.builder()
            .setServerConfig("listen_addresses", Loopback.HOST)
            .setServerConfig("max_prepared_transactions", "50")
            .setPGStartupWait(Duration.ofMinutes(1))
            .start();
  }

  /** The JDBC URL of its superuser. */
  public String url() {
    return "jdbc:postgresql://%s:%d/postgres?user=postgres"
        .formatted(Loopback.HOST, postgres.getPort());
  }

  @Override
  public void close() throws IOException {
    postgres.close();
  }
}
