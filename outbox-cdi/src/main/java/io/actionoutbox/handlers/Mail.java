package io.actionoutbox.handlers;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One message for {@link MailHandler} to send. Each method changes and returns this mail.
 *
 * <p>An address is {@code ada@example.org} or {@code Ada <ada@example.org>}, one to an argument. A
 * malformed one makes the action a dead letter. A line break in a name, subject or header becomes a
 * space.
 */
public final class Mail {
  record Party(@Nullable String address, @Nullable String name) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared, and copied on the way in.
  record Attachment(String fileName, String contentType, byte[] content) {}

  final List<Party> to = new ArrayList<>();
  final List<Party> cc = new ArrayList<>();
  final List<Party> bcc = new ArrayList<>();
  final List<Party> replyTo = new ArrayList<>();
  final List<Map.Entry<String, String>> headers = new ArrayList<>();
  final List<Attachment> attachments = new ArrayList<>();
  @Nullable Party from;
  String subject = "";
  @Nullable String text;
  @Nullable String html;

  private Mail() {}

  /** Starts a mail to one address. */
  public static Mail to(String address) {
    return to(address, null);
  }

  /** Starts a mail to one address, under a name that may be any text. */
  public static Mail to(String address, @Nullable String name) {
    return new Mail().alsoTo(address, name);
  }

  /** Starts a mail to these addresses. They may be none, if it gets a copy or a blind copy. */
  public static Mail to(Collection<String> addresses) {
    Mail mail = new Mail();
    addresses.forEach(address -> mail.alsoTo(address, null));
    return mail;
  }

  /** Adds a recipient. */
  public Mail alsoTo(String address, @Nullable String name) {
    to.add(new Party(address, name));
    return this;
  }

  /** Adds the recipient of a copy. */
  public Mail cc(String address) {
    cc.add(new Party(address, null));
    return this;
  }

  /** Adds a recipient whom no header names. */
  public Mail bcc(String address) {
    bcc.add(new Party(address, null));
    return this;
  }

  /** Adds an address that replies go to. */
  public Mail replyTo(String address) {
    replyTo.add(new Party(address, null));
    return this;
  }

  /** Replaces the handler's sender for this mail. */
  public Mail from(String address, @Nullable String name) {
    from = new Party(address, name);
    return this;
  }

  /** Sets the subject. */
  public Mail subject(String subject) {
    this.subject = requireNonNull(subject, "subject");
    return this;
  }

  /** Sets the plain body. */
  public Mail text(String text) {
    this.text = requireNonNull(text, "text");
    return this;
  }

  /** Sets the HTML body, in which the caller escapes users' text. It may have a plain one too. */
  public Mail html(String html) {
    this.html = requireNonNull(html, "html");
    return this;
  }

  /** Adds a file. */
  public Mail attach(String fileName, String contentType, byte[] content) {
    attachments.add(new Attachment(fileName, contentType, content.clone()));
    return this;
  }

  /** Adds a header that no other method sets, such as {@code List-Unsubscribe}. */
  public Mail header(String name, String value) {
    headers.add(Map.entry(name, value));
    return this;
  }
}
