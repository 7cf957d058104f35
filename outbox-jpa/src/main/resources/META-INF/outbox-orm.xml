<?xml version="1.0" encoding="UTF-8"?>
<!--
  The columns that enqueue writes. The tables come from the SQL files in META-INF/outbox.
  Text is declared without a length so that a provider's schema update finds nothing to alter.
-->
<entity-mappings xmlns="https://jakarta.ee/xml/ns/persistence/orm"
                 xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
                 xsi:schemaLocation="https://jakarta.ee/xml/ns/persistence/orm https://jakarta.ee/xml/ns/persistence/orm/orm_3_0.xsd"
                 version="3.0">
  <mapped-superclass class="io.actionoutbox.jpa.enqueue.EnqueuedAction" access="FIELD" metadata-complete="true">
    <exclude-default-listeners/>
    <attributes>
      <id name="id">
        <column name="id"/>
        <generated-value strategy="IDENTITY"/>
      </id>
      <basic name="sink">
        <column name="sink" column-definition="text"/>
        <convert disable-conversion="true"/>
      </basic>
      <basic name="lane">
        <column name="lane" column-definition="text"/>
        <convert disable-conversion="true"/>
      </basic>
      <basic name="actionKey">
        <column name="action_key" column-definition="text"/>
        <convert disable-conversion="true"/>
      </basic>
      <basic name="deduplicate">
        <column name="deduplicate" column-definition="text"/>
        <convert disable-conversion="true"/>
      </basic>
      <basic name="runKey">
        <column name="run_key" column-definition="text"/>
        <convert disable-conversion="true"/>
      </basic>
      <basic name="sourceName">
        <column name="source_name" column-definition="text"/>
        <convert disable-conversion="true"/>
      </basic>
      <basic name="sourceId">
        <column name="source_id" column-definition="text"/>
        <convert disable-conversion="true"/>
      </basic>
      <basic name="payload">
        <column name="payload" column-definition="text"/>
        <convert disable-conversion="true"/>
      </basic>
      <basic name="traceContext">
        <column name="trace_context" column-definition="text"/>
        <convert disable-conversion="true"/>
      </basic>
      <basic name="context">
        <column name="context" column-definition="text"/>
        <convert disable-conversion="true"/>
      </basic>
      <basic name="state">
        <column name="state"/>
        <convert disable-conversion="true"/>
      </basic>
      <basic name="laneHash">
        <column name="lane_hash"/>
        <convert disable-conversion="true"/>
      </basic>
      <basic name="handlerVersion">
        <column name="handler_version"/>
        <convert disable-conversion="true"/>
      </basic>
      <basic name="payloadBytes">
        <column name="payload_bytes"/>
        <convert disable-conversion="true"/>
      </basic>
      <basic name="expectedTable">
        <column name="expected_table" column-definition="text"/>
        <convert disable-conversion="true"/>
      </basic>
      <basic name="dueAt">
        <column name="due_at"/>
        <convert disable-conversion="true"/>
      </basic>
    </attributes>
  </mapped-superclass>
  <entity class="io.actionoutbox.jpa.enqueue.EnqueuedAction$Untimed" name="ActionOutboxEnqueuedAction"
          access="FIELD" cacheable="false" metadata-complete="true">
    <table name="outbox_intake"/>
    <exclude-default-listeners/>
  </entity>
  <!-- Not metadata-complete, under which Hibernate 7 would drop the class's own annotation. -->
  <entity class="io.actionoutbox.jpa.enqueue.EnqueuedAction$TimeReturned" name="ActionOutboxTimeReturnedAction"
          access="FIELD" cacheable="false">
    <table name="outbox_intake"/>
    <exclude-default-listeners/>
    <attributes>
      <basic name="enqueuedAt">
        <column name="enqueued_at" insertable="false" updatable="false"/>
        <convert disable-conversion="true"/>
      </basic>
    </attributes>
  </entity>
  <entity class="io.actionoutbox.jpa.enqueue.EnqueuedAction$Timed" name="ActionOutboxTimedAction"
          access="FIELD" cacheable="false" metadata-complete="true">
    <table name="outbox_intake"/>
    <exclude-default-listeners/>
    <attributes>
      <basic name="enqueuedAt">
        <column name="enqueued_at"/>
        <convert disable-conversion="true"/>
      </basic>
    </attributes>
  </entity>
</entity-mappings>
