package io.actionoutbox.jpa;

import io.agroal.api.configuration.AgroalConnectionFactoryConfiguration.TransactionIsolation;
import org.junit.jupiter.api.Tag;

@Tag("matrix")
class ExternalPostgresEclipseLinkTest extends JpaConformance {
  ExternalPostgresEclipseLinkTest() {
    super(Server.EXTERNAL_POSTGRESQL, Orm.ECLIPSELINK, TransactionIsolation.READ_COMMITTED);
  }
}
