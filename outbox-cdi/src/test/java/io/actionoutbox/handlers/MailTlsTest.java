package io.actionoutbox.handlers;

import static io.actionoutbox.handlers.Call.retryable;
import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.Outcome;
import java.util.Properties;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(90)
class MailTlsTest {
  private final ScriptedSmtp smtp = new ScriptedSmtp();

  @Test
  void startTlsCarriesTheMailOnlyToATrustedServer() throws Exception {
    SSLContext tls = SelfSigned.context();
    Wire.Script upgrading =
        client -> {
          client.say("220 ready\r\n250-hello\r\n250 STARTTLS\r\n");
          client.readUpTo("STARTTLS");
          client.say("220 go on\r\n");
          smtp.converse(client.secured(tls));
        };
    try (Wire wire = new Wire(upgrading)) {
      Properties settings = requiringTls(wire);
      assertThat(retryable(send(settings))).contains("Could not convert socket to TLS");
      assertThat(smtp.delivered).isEmpty();

      settings.put("mail.smtp.ssl.socketFactory", tls.getSocketFactory());
      assertThat(send(settings)).isEqualTo(Outcome.delivered());
      assertThat(smtp.delivered).containsExactly("ada");
    }
  }

  @Test
  void aServerWithoutTheRequiredStartTlsGetsNothing() throws Exception {
    try (Wire wire = new Wire(smtp)) {
      assertThat(retryable(send(requiringTls(wire)))).contains("STARTTLS is required");
      assertThat(smtp.delivered).isEmpty();
    }
  }

  @Test
  void aSessionThatAsksForTlsNeverLogsInWithoutIt() throws Exception {
    smtp.replies.put("EHLO localhost", "250-hello\r\n250 AUTH LOGIN");
    smtp.replies.put("AUTH LOGIN", "535 this was in the clear");
    try (Wire wire = new Wire(smtp)) {
      Properties settings = Mailbox.settings("smtp", wire.port());
      settings.put("mail.smtp.starttls.enable", "true");
      assertThat(send(settings)).as("without a login").isEqualTo(Outcome.delivered());

      settings.put("mail.smtp.auth", true);
      assertThat(retryable(send(settings))).contains("STARTTLS is required");

      settings.put("mail.smtp.starttls.required", "false");
      assertThat(retryable(send(settings))).contains("535 this was in the clear");
    }
  }

  private static Properties requiringTls(Wire wire) {
    Properties settings = Mailbox.settings("smtp", wire.port());
    settings.put("mail.smtp.starttls.required", "true");
    return settings;
  }

  private static Outcome send(Properties settings) throws Exception {
    return MailHandler.<String>using(Mailbox.sessionWithLogin(settings, Mailbox.PASSWORD))
        .mail(payload -> Mail.to("ada@example.org"))
        .build()
        .deliver(Call.ANY);
  }
}
