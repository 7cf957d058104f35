<?xml version="1.0" encoding="UTF-8"?>
<entity-mappings xmlns="https://jakarta.ee/xml/ns/persistence/orm" version="3.0">
  <persistence-unit-metadata>
    <persistence-unit-defaults>
      <schema>shop</schema>
    </persistence-unit-defaults>
  </persistence-unit-metadata>
</entity-mappings>
