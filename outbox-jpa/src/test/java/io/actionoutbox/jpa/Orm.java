package io.actionoutbox.jpa;

import jakarta.persistence.spi.PersistenceProvider;
import java.util.HashMap;
import java.util.Map;
import org.hibernate.jpa.HibernatePersistenceProvider;

/** The persistence providers under test. */
enum Orm {
  HIBERNATE,
  ECLIPSELINK;

  PersistenceProvider provider() {
    return this == HIBERNATE
        ? new HibernatePersistenceProvider()
        : new org.eclipse.persistence.jpa.PersistenceProvider();
  }

  /** What a server would set, and what the documentation asks for. */
  Map<String, Object> properties(Server server) {
    Map<String, Object> properties = new HashMap<>();
    if (this == HIBERNATE) {
      properties.put("hibernate.transaction.jta.platform", "JBossTS");
      properties.put("hibernate.order_inserts", "true");
      properties.put("hibernate.jdbc.batch_size", "50");
    } else {
      properties.put("eclipselink.target-server", Jta.EclipseLinkController.class.getName());
      properties.put("eclipselink.weaving", "false");
      properties.put("eclipselink.logging.level", "OFF");
      if (server == Server.H2 || server == Server.SQLITE) {
        properties.put(
            "eclipselink.target-database-properties", "supportsReturnGeneratedKeys=true");
      }
    }
    return properties;
  }
}
