package io.actionoutbox.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.it.servers.ServerLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarningsTest {
  private static final String LIBERTY = "[1/1/27, 4:38:53:115 UTC] 00000036 ";
  private static final String WILDFLY = "04:38:53,115 ";

  @TempDir Path directory;

  @Test
  void anExporterThatIsClosedWhileSendingIsNotTheLibrarysFault() throws IOException {
    ServerLog log =
        logOf(
            LIBERTY + "io.opentelemetry.HttpExporter E Failed to export metrics: Canceled",
            "\tat okhttp3.internal.connection.RealCall.run(RealCall.kt:517)",
            WILDFLY + "WARN  [io.smallrye.opentelemetry] (vert.x-0) Connection was closed");

    assertThat(log.warnings()).hasSize(2);
    assertThat(Warnings.namingTheLibrary(log)).isEmpty();
  }

  @Test
  void theLibraryIsFoundInALoggerAThreadAStackOrAName() throws IOException {
    ServerLog log =
        logOf(
            LIBERTY + "io.actionoutbox W Telemetry failed",
            WILDFLY + "WARN  [org.jboss.jca] (action-outbox-worker-1) Interrupted",
            LIBERTY + "io.opentelemetry.CallbackRegistration W A callback failed",
            "\tat io.actionoutbox.cdi.telemetry.Meters.observe(Meters.java:1)",
            WILDFLY + "WARN  [io.opentelemetry] (reader-1) outbox.backlog has multiple values",
            WILDFLY + "ERROR [org.jboss.as.ejb3] (EJB default) ActionOutboxTimer failed");

    assertThat(Warnings.namingTheLibrary(log)).hasSize(5);
  }

  @Test
  void aTimerThatFailsInTheLibraryIsNotExcusedAsARefusedOne() throws IOException {
    String timer =
        WILDFLY + "ERROR [ejb3.timer] (EJB default) WFLYEJB0020: [id=ActionOutboxTimer]: ";
    String refusal = "org.jboss.as.ejb3.component.EJBComponentUnavailableException: WFLYEJB0467";
    ServerLog log =
        logOf(timer + refusal, timer + "jakarta.ejb.EJBException: ours", "Caused by: " + refusal);

    assertThat(Warnings.unexplained(log)).singleElement().asString().contains("ours");
    assertThat(Warnings.namingTheLibrary(log)).singleElement().asString().contains("ours");
  }

  private ServerLog logOf(String... lines) throws IOException {
    return new ServerLog(Files.writeString(directory.resolve("log"), String.join("\n", lines)), 0);
  }
}
