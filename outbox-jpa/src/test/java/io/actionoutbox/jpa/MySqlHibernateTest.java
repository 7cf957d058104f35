package io.actionoutbox.jpa;

import io.agroal.api.configuration.AgroalConnectionFactoryConfiguration.TransactionIsolation;
import org.junit.jupiter.api.Tag;

@Tag("matrix")
class MySqlHibernateTest extends JpaConformance {
  MySqlHibernateTest() {
    super(Server.MYSQL, Orm.HIBERNATE, TransactionIsolation.REPEATABLE_READ);
  }
}
