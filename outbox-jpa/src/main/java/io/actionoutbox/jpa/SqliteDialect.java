package io.actionoutbox.jpa;

import io.actionoutbox.spi.Times;
import java.time.Instant;

/** SQLite. It has one writer at a time, so any transaction that writes holds every lock. */
final class SqliteDialect extends Dialect {

  @Override
  String folder() {
    return "sqlite";
  }

  @Override
  void withMigrationLock(Jdbc jdbc, Runnable migration) {
    inLocalTransaction(jdbc, migration);
  }

  /** The database runs in this process, whose clock is finer than the one that SQL can read. */
  @Override
  Sql clock() {
    return Sql.of("?", Times.of(Instant.now()));
  }

  @Override
  Sql via(String table, String index) {
    return Sql.of(table + " indexed by " + index);
  }

  @Override
  Sql upsert(Table<?> table, Sql source) {
    return insertOnConflict(table, source);
  }

  @Override
  Sql declare(String sink) {
    return Sql.of("insert or ignore into outbox_sink (sink) values (?)", sink);
  }
}
