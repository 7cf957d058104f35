package io.actionoutbox.it.servers;

import static io.actionoutbox.it.servers.ConfigFiles.xml;

import java.net.URI;
import java.util.List;

/**
 * Adds MicroProfile Telemetry and Health to a server, as docs/telemetry.md tells users to. The SDK
 * stays off until {@code otel.sdk.disabled=false} is set for the server or an application.
 *
 * @param collector takes OTLP over HTTP. Every exporter points at it or is off.
 * @param managementPort where WildFly serves its health
 */
record TelemetrySpec(URI collector, int managementPort) {
  static final String THIRD_PARTY = " apiTypeVisibility=\"+third-party\"";

  List<String> jvmOptions() {
    return List.of(
        "-Dotel.exporter.otlp.endpoint=" + collector,
        "-Dotel.exporter.otlp.protocol=http/protobuf",
        "-Dotel.exporter.otlp.compression=none",
        "-Dotel.logs.exporter=none",
        "-Dotel.metric.export.interval=250",
        "-Dotel.bsp.schedule.delay=100");
  }

  URI health(Variant variant, int httpPort) {
    int port = variant.isLiberty() ? httpPort : managementPort;
    return URI.create("http://" + Loopback.HOST + ":" + port + "/health/ready");
  }

  /** The management interface admits only the server's users, but its health is anonymous. */
  String addToWildFly(String standaloneXml) {
    return standaloneXml
        .replace(
            "</extensions>",
            """
              <extension module="org.wildfly.extension.health"/>
              <extension module="org.wildfly.extension.microprofile.health-smallrye"/>
              <extension module="org.wildfly.extension.microprofile.telemetry"/>
              <extension module="org.wildfly.extension.opentelemetry"/>
            </extensions>
            <management>
              <management-interfaces>
                <http-interface http-authentication-factory="management" console-enabled="false">
                  <http-upgrade enabled="true" sasl-authentication-factory="management"/>
                  <socket-binding http="management"/>
                </http-interface>
              </management-interfaces>
            </management>
            """)
        .replace(
            "</mappers>",
            """
            </mappers>
            <http>
              <http-authentication-factory name="management" security-domain="ApplicationDomain"
                                           http-server-mechanism-factory="global">
                <mechanism-configuration><mechanism mechanism-name="BASIC"/></mechanism-configuration>
              </http-authentication-factory>
              <provider-http-server-mechanism-factory name="global"/>
            </http>
            <sasl>
              <sasl-authentication-factory name="management" security-domain="ApplicationDomain"
                                           sasl-server-factory="global">
                <mechanism-configuration><mechanism mechanism-name="PLAIN"/></mechanism-configuration>
              </sasl-authentication-factory>
              <provider-sasl-server-factory name="global"/>
            </sasl>
            """)
        .replace(
            "</profile>",
            xml(
                """
                  <subsystem xmlns="urn:wildfly:health:1.0" security-enabled="false"/>
                  <subsystem xmlns="urn:wildfly:microprofile-health-smallrye:3.0" security-enabled="false"/>
                  <subsystem xmlns="urn:wildfly:microprofile-telemetry:1.0"/>
                  <subsystem xmlns="urn:wildfly:opentelemetry:1.1">
                    <exporter type="otlp" endpoint="%s"/>
                  </subsystem>
                </profile>
                """,
                collector))
        .replace(
            "</socket-binding-group>",
            xml(
                "<socket-binding name=\"management\" port=\"%s\"/></socket-binding-group>",
                managementPort));
  }

  /**
   * One variant for each version. 2.0 hides its API unless an application asks for third-party
   * APIs, and Liberty wants the application's libraries to ask for the same.
   */
  static String libertyDropIn(Variant variant) {
    String features =
        "<featureManager><feature>mpHealth-4.0</feature><feature>mpTelemetry-%s</feature></featureManager>";
    return variant.isHibernate()
        ? "<server>"
            + features.formatted("2.0")
            + "<library id=\"hibernate\""
            + THIRD_PARTY
            + "/></server>"
        : "<server>" + features.formatted("2.1") + "</server>";
  }
}
