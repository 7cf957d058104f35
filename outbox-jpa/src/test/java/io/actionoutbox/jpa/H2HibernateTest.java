package io.actionoutbox.jpa;

import io.agroal.api.configuration.AgroalConnectionFactoryConfiguration.TransactionIsolation;

class H2HibernateTest extends JpaConformance {
  H2HibernateTest() {
    super(Server.H2, Orm.HIBERNATE, TransactionIsolation.REPEATABLE_READ);
  }
}
