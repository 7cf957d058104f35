package io.actionoutbox.jpa;

import io.agroal.api.configuration.AgroalConnectionFactoryConfiguration.TransactionIsolation;

class SqliteEclipseLinkTest extends JpaConformance {
  SqliteEclipseLinkTest() {
    super(Server.SQLITE, Orm.ECLIPSELINK, TransactionIsolation.READ_COMMITTED);
  }
}
