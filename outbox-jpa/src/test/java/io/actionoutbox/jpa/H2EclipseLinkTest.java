package io.actionoutbox.jpa;

import io.agroal.api.configuration.AgroalConnectionFactoryConfiguration.TransactionIsolation;

class H2EclipseLinkTest extends JpaConformance {
  H2EclipseLinkTest() {
    super(Server.H2, Orm.ECLIPSELINK, TransactionIsolation.READ_COMMITTED);
  }
}
