<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
  <request-character-encoding>UTF-8</request-character-encoding>

  <!-- The shop is open to all. The operator console asks for a login. -->
  <security-constraint>
    <web-resource-collection>
      <web-resource-name>Operator console</web-resource-name>
      <url-pattern>/outbox/*</url-pattern>
    </web-resource-collection>
    <auth-constraint>
      <role-name>outbox-admin</role-name>
    </auth-constraint>
  </security-constraint>
  <login-config>
    <auth-method>BASIC</auth-method>
  </login-config>
  <security-role>
    <role-name>outbox-admin</role-name>
  </security-role>
</web-app>
