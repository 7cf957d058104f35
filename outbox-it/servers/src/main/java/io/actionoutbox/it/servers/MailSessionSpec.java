package io.actionoutbox.it.servers;

import static io.actionoutbox.it.servers.ConfigFiles.xml;

/** A mail session that logs in to an SMTP server on loopback. */
public record MailSessionSpec(String jndiName, int port, String user, String password) {

  String forLiberty() {
    return xml(
        """
        <mailSession mailSessionID="%1$s" jndiName="%1$s" host="%2$s" user="%4$s" password="%5$s"
                     description="SMTP on loopback" from="server@example.org">
          <property name="mail.smtp.port" value="%3$s"/>
          <property name="mail.smtp.auth" value="true"/>
        </mailSession>
        """,
        jndiName, Loopback.HOST, port, user, password);
  }

  String forWildFly() {
    return xml(
        """
        <mail-session name="smtp-%2$s" jndi-name="java:/%1$s">
          <smtp-server outbound-socket-binding-ref="smtp-%2$s" username="%3$s" password="%4$s"/>
        </mail-session>
        """,
        jndiName, port, user, password);
  }

  String wildFlySocket() {
    return xml(
        """
        <outbound-socket-binding name="smtp-%2$s">
          <remote-destination host="%1$s" port="%2$s"/>
        </outbound-socket-binding>
        """,
        Loopback.HOST, port);
  }
}
