package io.actionoutbox.jpa;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** The databases under test, each set up with defaults that the store must not depend on. */
enum Server {
  POSTGRESQL("postgresql"),
  H2("h2"),
  SQLITE("sqlite"),
  EXTERNAL_POSTGRESQL("postgresql"),
  MARIADB("mariadb"),
  MYSQL("mysql");

  private static final Path FILES = Path.of("target", "databases").toAbsolutePath();
  private static EmbeddedPostgres embedded;

  final String product;

  Server(String product) {
    this.product = product;
  }

  /** Those that this build tests. */
  static List<Server> all() {
    return Boolean.getBoolean("outbox.test.matrix")
        ? List.of(values())
        : List.of(POSTGRESQL, H2, SQLITE);
  }

  boolean isPostgres() {
    return product.equals("postgresql");
  }

  boolean isMySqlFamily() {
    return this == MARIADB || this == MYSQL;
  }

  boolean isEmulated() {
    return this == MYSQL && Boolean.getBoolean("outbox.test.mysql.emulated");
  }

  /** A new database without tables. */
  Database create() {
    return create(
        isMySqlFamily()
            ? "character set latin1 collate latin1_swedish_ci"
            : "encoding 'UTF8' template template0");
  }

  /** {@code options} end the CREATE DATABASE of a database server. */
  Database create(String options) {
    String name = "outbox_" + UUID.randomUUID().toString().replace("-", "");
    if (this == H2) {
      String url =
          "jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1;IGNORECASE=TRUE;TIME ZONE=Pacific/Chatham";
      return new Database(this, name, url, () -> Database.execute(url, List.of("shutdown")));
    }
    if (this == SQLITE) {
      Path file = Checked.get(() -> Files.createDirectories(FILES)).resolve(name);
      String settings =
          "?journal_mode=WAL&busy_timeout=60000&transaction_mode=IMMEDIATE&synchronous=OFF";
      return new Database(
          this,
          name,
          "jdbc:sqlite:" + file + settings,
          () -> Checked.run(() -> Files.deleteIfExists(file)));
    }
    String admin = adminUrl();
    Database.execute(admin, List.of("create database " + name + " " + options));
    String url =
        admin.replaceFirst("(//[^/?]+)[^?]*", "$1/" + name)
            + (admin.contains("?") ? "&" : "?")
            + sessionOptions();
    String drop = "drop database " + name + (isPostgres() ? " with (force)" : "");
    return new Database(this, name, url, () -> Database.execute(admin, List.of(drop)));
  }

  private String sessionOptions() {
    return switch (this) {
      case MARIADB ->
          "forceConnectionTimeZoneToSession=false&sessionVariables=innodb_snapshot_isolation=1,time_zone='-09:30'";
      case MYSQL -> "sessionVariables=time_zone='-09:30'";
      default -> "ApplicationName=outbox-test";
    };
  }

  private String adminUrl() {
    if (this == POSTGRESQL) {
      return embedded().getJdbcUrl("postgres", "postgres");
    }
    String property = "outbox.test." + product + ".url";
    String url = System.getProperty(property, "");
    if (url.isBlank()) {
      throw new IllegalStateException("The matrix needs a JDBC URL in -D" + property);
    }
    return url;
  }

  /** It stops with the JVM. */
  private static synchronized EmbeddedPostgres embedded() {
    if (embedded == null) {
      embedded =
          Checked.get(
              () -> EmbeddedPostgres.builder().setPGStartupWait(Duration.ofMinutes(2)).start());
    }
    return embedded;
  }
}
