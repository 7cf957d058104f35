<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
  <!-- With no jta-data-source, the unit uses the server's default one. -->
  <persistence-unit name="shop">
    <!-- The one line that the outbox needs. It creates its own tables. -->
    <mapping-file>META-INF/outbox-orm.xml</mapping-file>
    <shared-cache-mode>NONE</shared-cache-mode>
    <properties>
      <property name="jakarta.persistence.schema-generation.database.action" value="create"/>
      <property name="jakarta.persistence.schema-generation.create-source" value="script"/>
      <property name="jakarta.persistence.schema-generation.create-script-source" value="META-INF/shop.sql"/>
    </properties>
  </persistence-unit>
</persistence>
