package io.actionoutbox.jpa;

import io.agroal.api.configuration.AgroalConnectionFactoryConfiguration.TransactionIsolation;

class SqliteHibernateTest extends JpaConformance {
  SqliteHibernateTest() {
    super(Server.SQLITE, Orm.HIBERNATE, TransactionIsolation.READ_COMMITTED);
  }
}
