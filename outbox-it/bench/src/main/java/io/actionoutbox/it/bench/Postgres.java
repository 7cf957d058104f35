package io.actionoutbox.it.bench;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** A throw-away PostgreSQL with the default durability, which the embedding library turns off. */
final class Postgres implements AutoCloseable {
  private final EmbeddedPostgres server;
  private int databases;

  Postgres() throws IOException {
    server =
        EmbeddedPostgres.builder()
            .setServerConfig("listen_addresses", "127.0.0.1")
            .setServerConfig("fsync", "on")
            .setServerConfig("synchronous_commit", "on")
            .setPGStartupWait(Duration.ofMinutes(1))
            .start();
  }

  /** Returns the URL of a new, empty database. */
  String newDatabase() throws SQLException {
    String name = "bench" + ++databases;
    execute(url("postgres"), "create database " + name);
    return url(name);
  }

  /** Does now what autovacuum would do within a minute or two. */
  static void vacuum(String url) throws SQLException {
    execute(url, "vacuum (index_cleanup on)");
  }

  private static void execute(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private String url(String database) {
    return "jdbc:postgresql://127.0.0.1:%s/%s?user=postgres".formatted(server.getPort(), database);
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
