package io.actionoutbox.shop.signup;

import io.actionoutbox.ActionHandler;
import io.actionoutbox.ActionSink;
import io.actionoutbox.Delivery;
import io.actionoutbox.Handles;
import io.actionoutbox.JsonbCodec;
import io.actionoutbox.Outcome;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import jakarta.mail.Message.RecipientType;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.util.Locale;
import java.util.Properties;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Declares the welcome mail, and sends it after the commit. */
@ApplicationScoped
@Handles("shop.send-welcome")
public class SendWelcome implements ActionHandler<Welcome> {
  @Inject
  @ConfigProperty(name = "shop.smtp.host")
  String host;

  @Inject
  @ConfigProperty(name = "shop.smtp.port")
  String port;

  /** By default a repeated key is dropped for 30 days, and failures are retried for hours. */
  @Produces
  static ActionSink<Welcome> sink() {
    return ActionSink.named("shop.welcome", JsonbCodec.of(Welcome.class))
        .from("customerId", Welcome::customerId)
        .handler("shop.send-welcome", 1)
        .idempotencyKey(welcome -> "welcome/" + welcome.email().toLowerCase(Locale.ROOT))
        .build();
  }

  /** Whatever this throws is retried, as when the mail server is down. */
  @Override
  public Outcome deliver(Delivery<Welcome> delivery) throws MessagingException {
    Welcome welcome = delivery.payload();
    MimeMessage mail = new MimeMessage(session());
    mail.setFrom("shop@example.org");
    mail.setRecipients(RecipientType.TO, welcome.email());
    mail.setSubject("Welcome, " + welcome.name(), "UTF-8");
    mail.setText("Thank you for signing up.", "UTF-8");
    try {
      Transport.send(mail);
      return Outcome.delivered();
    } catch (SendFailedException e) {
      if (e.getInvalidAddresses() != null && e.getInvalidAddresses().length > 0) {
        return Outcome.permanent("The mail server refuses the address");
      }
      throw e;
    }
  }

  private Session session() {
    Properties smtp = new Properties();
    smtp.setProperty("mail.smtp.host", host);
    smtp.setProperty("mail.smtp.port", port);
    // A blocked socket ignores the interrupt that ends a late attempt.
    smtp.setProperty("mail.smtp.connectiontimeout", "10000");
    smtp.setProperty("mail.smtp.timeout", "30000");
    return Session.getInstance(smtp);
  }
}
