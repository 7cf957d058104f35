package io.actionoutbox.jpa;

import io.agroal.api.configuration.AgroalConnectionFactoryConfiguration.TransactionIsolation;
import org.junit.jupiter.api.Tag;

@Tag("matrix")
class ExternalPostgresHibernateTest extends JpaConformance {
  ExternalPostgresHibernateTest() {
    super(Server.EXTERNAL_POSTGRESQL, Orm.HIBERNATE, TransactionIsolation.REPEATABLE_READ);
  }
}
