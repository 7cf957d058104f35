package io.actionoutbox.it.chaos;

class MariaDbIT extends FaultRun {
  MariaDbIT() {
    super(Database.Kind.MARIADB);
  }
}
