package io.actionoutbox.jpa;

import io.agroal.api.configuration.AgroalConnectionFactoryConfiguration.TransactionIsolation;
import org.junit.jupiter.api.Tag;

@Tag("matrix")
class MySqlEclipseLinkTest extends JpaConformance {
  MySqlEclipseLinkTest() {
    super(Server.MYSQL, Orm.ECLIPSELINK, TransactionIsolation.READ_COMMITTED);
  }
}
