package io.actionoutbox.demo;

import com.icegreen.greenmail.store.StoredMessage;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import io.actionoutbox.it.servers.Loopback;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Takes any mail over SMTP, and passes none on. */
final class MailServer {
  record Mail(String to, String subject, long at) {}

  private final GreenMail greenMail;

  MailServer() {
    ServerSetup smtp = new ServerSetup(0, Loopback.HOST, ServerSetup.PROTOCOL_SMTP);
    smtp.setServerStartupTimeout(30_000);
    greenMail = new GreenMail(smtp);
    greenMail.start();
  }

  int port() {
    return greenMail.getSmtp().getPort();
  }

  List<Mail> newest() throws MessagingException {
    List<Mail> mails = new ArrayList<>();
    for (StoredMessage stored : greenMail.getManagers().getImapHostManager().getAllMessages()) {
      MimeMessage message = stored.getMimeMessage();
      long at = stored.getReceivedDate().toInstant().toEpochMilli();
      mails.add(new Mail(message.getHeader("To", ","), message.getSubject(), at));
    }
    return mails.stream()
        .sorted(Comparator.comparingLong(Mail::at).reversed())
        .limit(StandIns.NEWEST_SHOWN)
        .toList();
  }

  void stop() {
    greenMail.stop();
  }
}
