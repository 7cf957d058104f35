package io.actionoutbox.jpa;

import io.agroal.api.configuration.AgroalConnectionFactoryConfiguration.TransactionIsolation;
import org.junit.jupiter.api.Tag;

@Tag("matrix")
class MariaDbEclipseLinkTest extends JpaConformance {
  MariaDbEclipseLinkTest() {
    super(Server.MARIADB, Orm.ECLIPSELINK, TransactionIsolation.READ_COMMITTED);
  }
}
