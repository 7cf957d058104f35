package io.actionoutbox.it.chaos;

class PostgresIT extends FaultRun {
  PostgresIT() {
    super(Database.Kind.POSTGRESQL);
  }
}
