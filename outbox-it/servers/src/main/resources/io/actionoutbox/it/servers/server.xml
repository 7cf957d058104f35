<?xml version="1.0" encoding="UTF-8"?>
<!-- Liberty with the features that the tests and the shop use. Each application is a config drop-in. -->
<server>
  <featureManager>
    <feature>appSecurity-5.0</feature>
    <feature>cdi-4.0</feature>
    <feature>concurrent-3.0</feature>
    <feature>enterpriseBeansLite-4.0</feature>
    <feature>jsonb-3.0</feature>
    <feature>mpConfig-3.1</feature>
    <feature>restfulWS-3.1</feature>
  </featureManager>
  {{provider}}
  {{mail}}

  <httpEndpoint id="defaultHttpEndpoint" host="127.0.0.1" httpPort="{{port}}" httpsPort="-1"/>
  <!-- Java's client would lose a POST that it sends just as an idle connection is closed. -->
  <httpOptions id="defaultHttpOptions" persistTimeout="1h"/>
  <webContainer deferServletLoad="false"/>
  <config monitorInterval="100ms"/>
  <applicationMonitor updateTrigger="disabled" dropinsEnabled="false"/>
  <applicationManager autoExpand="true" startTimeout="5m" stopTimeout="2m"/>

  <!-- A group counts as the role of the same name. -->
  <basicRegistry realm="ApplicationRealm">
    {{users}}
  </basicRegistry>

  {{dataSources}}
</server>
