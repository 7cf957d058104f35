package io.actionoutbox.jpa;

import io.agroal.api.configuration.AgroalConnectionFactoryConfiguration.TransactionIsolation;
import org.junit.jupiter.api.Tag;

@Tag("matrix")
class MariaDbHibernateTest extends JpaConformance {
  MariaDbHibernateTest() {
    super(Server.MARIADB, Orm.HIBERNATE, TransactionIsolation.REPEATABLE_READ);
  }
}
