<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
  <persistence-unit name="Hibernate" transaction-type="JTA">
    <provider>org.hibernate.jpa.HibernatePersistenceProvider</provider>
    <mapping-file>META-INF/outbox-orm.xml</mapping-file>
    <class>io.actionoutbox.it.bench.harness.BusinessRow</class>
    <class>io.actionoutbox.it.bench.harness.PlainOutboxRow</class>
    <properties>
      <property name="hibernate.transaction.jta.platform" value="JBossTS"/>
    </properties>
  </persistence-unit>
  <persistence-unit name="EclipseLink" transaction-type="JTA">
    <provider>org.eclipse.persistence.jpa.PersistenceProvider</provider>
    <mapping-file>META-INF/outbox-orm.xml</mapping-file>
    <class>io.actionoutbox.it.bench.harness.BusinessRow</class>
    <class>io.actionoutbox.it.bench.harness.PlainOutboxRow</class>
    <properties>
      <property name="eclipselink.target-server" value="io.actionoutbox.it.bench.harness.StandaloneUnit$EclipseLinkController"/>
      <property name="eclipselink.weaving" value="false"/>
      <property name="eclipselink.logging.level" value="SEVERE"/>
    </properties>
  </persistence-unit>
</persistence>
