package io.actionoutbox.jpa.schema;

import io.actionoutbox.jpa.fixture.database.CheckedCalls;
import io.actionoutbox.jpa.fixture.database.Proxies;
import io.actionoutbox.jpa.fixture.database.ScratchDatabase;
import io.actionoutbox.jpa.sql.Jdbc;
import io.actionoutbox.jpa.sql.StoreFailures;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** A starting node's work on the schema, on a connection of its own that a test can meddle with. */
record Migrator(ScratchDatabase database, List<Migration> migrations, LockWaits waits, Hook hook) {
  /** It outlasts every test, so that no result depends on the machine's speed. */
  static final LockWaits PATIENT =
      new LockWaits(Duration.ofMinutes(5), Duration.ofSeconds(1), Duration.ofMillis(50), 300);

  /** Stands around each statement, and decides whether and when it runs. */
  interface Hook {
    void around(String sql, Connection connection, CheckedCalls.Work statement) throws Exception;
  }

  /** A node that knows the shipped versions. */
  static Migrator shipped(ScratchDatabase database) {
    return knowing(database, Migrations.of(database.product()));
  }

  static Migrator knowing(ScratchDatabase database, List<Migration> migrations) {
    return new Migrator(database, migrations, PATIENT, (sql, connection, run) -> run.run());
  }

  /** A node of an earlier release. */
  Migrator upTo(int version) {
    return new Migrator(database, migrations.subList(0, version), waits, hook);
  }

  Migrator waiting(LockWaits other) {
    return new Migrator(database, migrations, other, hook);
  }

  Migrator hooked(Hook other) {
    return new Migrator(database, migrations, waits, other);
  }

  Migrator on(ScratchDatabase other) {
    return new Migrator(other, migrations, waits, hook);
  }

  void migrate() {
    run(Schema::migrate);
  }

  void validate() {
    run(Schema::validate);
  }

  /** The newest file's one statement that starts with these words. */
  String statement(String start) {
    return migrations.get(migrations.size() - 1).statements().stream()
        .filter(sql -> sql.strip().startsWith(start))
        .findFirst()
        .orElseThrow();
  }

  private void run(Consumer<Schema> step) {
    CheckedCalls.run(
        () -> {
          try (Connection connection = DriverManager.getConnection(database.url())) {
            Jdbc jdbc = new Jdbc(withHook(connection), StoreFailures.START);
            step.accept(new Schema(jdbc, database.product(), false, migrations, waits));
          }
        });
  }

  private Connection withHook(Connection real) {
    return Proxies.proxy(
        Connection.class,
        (proxy, method, arguments) -> {
          Object result = Proxies.forward(real, method, arguments);
          return result instanceof PreparedStatement statement
              ? withHook(statement, (String) arguments[0], real)
              : result;
        });
  }

  private PreparedStatement withHook(PreparedStatement real, String sql, Connection connection) {
    return Proxies.proxy(
        PreparedStatement.class,
        (proxy, method, arguments) -> {
          if (!method.getName().equals("execute")) {
            return Proxies.forward(real, method, arguments);
          }
          boolean[] hasRows = {false};
          hook.around(sql, connection, () -> hasRows[0] = real.execute());
          return hasRows[0];
        });
  }
}
