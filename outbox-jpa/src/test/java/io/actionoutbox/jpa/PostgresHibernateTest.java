package io.actionoutbox.jpa;

import io.agroal.api.configuration.AgroalConnectionFactoryConfiguration.TransactionIsolation;

class PostgresHibernateTest extends JpaConformance {
  PostgresHibernateTest() {
    super(Server.POSTGRESQL, Orm.HIBERNATE, TransactionIsolation.READ_COMMITTED);
  }
}
