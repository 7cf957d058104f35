package io.actionoutbox.handlers;

import static io.actionoutbox.handlers.Call.permanent;
import static io.actionoutbox.handlers.Call.retryable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.actionoutbox.Outcome;
import jakarta.mail.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(90)
class MailRefusalTest {
  private static final String SENDER = "MAIL FROM:<shop@example.org>";
  private static final String ADA = "RCPT TO:<ada@example.org>";
  private static final String BOB = "RCPT TO:<bob@example.org>";
  private static final String EVE = "RCPT TO:<eve@example.org>";

  private final ScriptedSmtp smtp = new ScriptedSmtp();
  private final List<String> skipped = new ArrayList<>();
  @AutoClose private Wire wire;

  @BeforeEach
  void start() throws IOException {
    wire = new Wire(smtp);
  }

  @ParameterizedTest
  @CsvSource({
    SENDER + ", 550 not yours, refused the sender: 550 not yours",
    SENDER + ", 554 blocked, refused the sender: 554 blocked",
    BOB + ", 550 unknown, refused bob@example.org (550 unknown)",
    BOB + ", 552 mailbox full, refused bob@example.org (552 mailbox full)",
    "DATA, 554 no, refused the message: 554 no",
    "., 552 too big, refused the message: 552 too big"
  })
  void aRejectionIsPermanent(String command, String reply, String detail) throws Exception {
    smtp.replies.put(command, reply);

    assertThat(permanent(handler().build().deliver(Call.ANY))).endsWith(detail);
    assertThat(smtp.delivered).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    SENDER + ", 451 later, deferred the sender: 451",
    SENDER + ", 530 log in first, login to the mail server failed: 530",
    SENDER + ", hang up, Sending the mail failed",
    BOB + ", 450 greylisted, deferred bob@example.org (450",
    BOB + ", 530 log in first, (530",
    BOB + ", hang up, mail",
    "., 451 later, deferred the message: 451",
    "., hang up, Sending the mail failed"
  })
  void aPassingFailureIsRetriedAndThenEveryoneGetsOneMail(
      String command, String reply, String detail) throws Exception {
    MailHandler<String> handler = handler().build();
    smtp.replies.put(command, reply);
    assertThat(retryable(handler.deliver(Call.ANY))).contains(detail);

    smtp.replies.clear();
    assertThat(handler.deliver(Call.ANY)).isEqualTo(Outcome.delivered());
    assertThat(smtp.delivered).containsExactly("ada", "bob", "eve");
  }

  @Test
  void aHangUpAfterTheMessageWasTakenCausesNoRepeat() throws Exception {
    smtp.replies.put("QUIT", ScriptedSmtp.HANG_UP);
    assertThat(handler().build().deliver(Call.ANY)).isEqualTo(Outcome.delivered());
  }

  @Test
  void aDeadLetterForOneRecipientCanBeReplayedWithoutARepeat() throws Exception {
    MailHandler<String> handler = handler().build();
    smtp.replies.putAll(Map.of(BOB, "550 unknown", EVE, "450 later"));
    assertThat(permanent(handler.deliver(Call.ANY))).startsWith("Nobody got the mail");

    smtp.replies.clear();
    handler.deliver(Call.ANY);
    assertThat(smtp.delivered).containsExactly("ada", "bob", "eve");
  }

  @Test
  void skippingWaitsForTheDeferredAndReportsTheRefused() throws Exception {
    smtp.replies.putAll(Map.of(BOB, "550 unknown", EVE, "450 later"));
    assertThat(retryable(skipping().deliver(Call.ANY))).contains("eve@example.org (450 later)");
    assertThat(skipped).isEmpty();

    smtp.replies.remove(EVE);
    assertThat(skipping().deliver(Call.ANY)).isEqualTo(Outcome.delivered());
    assertThat(smtp.delivered).containsExactly("ada", "eve");
    assertThat(skipped).containsExactly("bob@example.org 550 unknown");
  }

  @Test
  void skippingEveryoneIsStillADeadLetter() throws Exception {
    smtp.replies.putAll(Map.of(ADA, "550 no", BOB, "550 no", EVE, "553 no"));

    assertThat(permanent(skipping().deliver(Call.ANY))).contains("ada@", "bob@", "eve@");
    assertThat(skipped).isEmpty();
  }

  @Test
  void aFailingListenerLeavesTheMailUnsent() {
    smtp.replies.put(BOB, "550 unknown");
    MailHandler<String> handler =
        handler()
            .skipRefused(
                (payload, address, reply) -> {
                  throw new IOException("not recorded");
                })
            .build();

    assertThatThrownBy(() -> handler.deliver(Call.ANY)).hasMessage("not recorded");
    assertThat(smtp.delivered).isEmpty();
  }

  private MailHandler<String> skipping() {
    return handler()
        .skipRefused((payload, address, reply) -> skipped.add(address + " " + reply))
        .build();
  }

  private MailHandler.Builder<String> handler() {
    Properties settings = Mailbox.settings("smtp", wire.port());
    // With either, an exception could follow a mail that has gone out.
    settings.putAll(Map.of("mail.smtp.sendpartial", "true", "mail.smtp.reportsuccess", "true"));
    return MailHandler.<String>using(Session.getInstance(settings))
        .mail(payload -> Mail.to("ada@example.org").cc("bob@example.org").bcc("eve@example.org"));
  }
}
