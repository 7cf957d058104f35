<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
  <persistence-unit name="chaos">
    <mapping-file>META-INF/outbox-orm.xml</mapping-file>
  </persistence-unit>
</persistence>
