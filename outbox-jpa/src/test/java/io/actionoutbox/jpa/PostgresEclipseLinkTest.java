package io.actionoutbox.jpa;

import io.agroal.api.configuration.AgroalConnectionFactoryConfiguration.TransactionIsolation;

class PostgresEclipseLinkTest extends JpaConformance {
  PostgresEclipseLinkTest() {
    super(Server.POSTGRESQL, Orm.ECLIPSELINK, TransactionIsolation.REPEATABLE_READ);
  }
}
