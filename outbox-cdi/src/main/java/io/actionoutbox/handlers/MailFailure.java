package io.actionoutbox.handlers;

import static java.util.stream.Collectors.joining;

import io.actionoutbox.Outcome;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.InternetAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a failed send means. Nobody has the mail, unless the server's last reply was lost. */
final class MailFailure {
  /** These ask for a login or for TLS, and say nothing against the mail. */
  private static final Set<Integer> LOGIN_CODES = Set.of(530, 534, 535, 538);

  private static final int CAUSES_SHOWN = 3;
  private static final int RECIPIENTS_SHOWN = 5;

  private final MessagingException failure;
  private final Map<InternetAddress, String> refused = new LinkedHashMap<>();
  private final Map<InternetAddress, String> deferred = new LinkedHashMap<>();

  MailFailure(MessagingException failure) {
    this.failure = failure;
    for (Exception link = failure;
        link instanceof MessagingException reply;
        link = reply.getNextException()) {
      if (property(reply, "getCommand", String.class).orElse("").startsWith("RCPT")) {
        property(reply, "getAddress", InternetAddress.class)
            .ifPresent(to -> (isFinal(reply) ? refused : deferred).put(to, said(reply)));
      }
    }
  }

  /** The recipients that the server will never take, with its reply to each. */
  Map<InternetAddress, String> refused() {
    return refused;
  }

  boolean hasDeferred() {
    return !deferred.isEmpty();
  }

  Outcome outcome() {
    if (!refused.isEmpty()) {
      return Outcome.permanent("Nobody got the mail, as the server refused " + list(refused));
    }
    if (hasDeferred()) {
      return deferral();
    }
    if (failure instanceof AuthenticationFailedException || LOGIN_CODES.contains(code(failure))) {
      return Outcome.retryable("The login to the mail server failed: " + said(failure));
    }
    if (code(failure) < 400) {
      return Outcome.retryable("Sending the mail failed: " + causes());
    }
    boolean sender = property(failure, "getCommand", String.class).orElse("").startsWith("MAIL");
    String what = (sender ? "the sender: " : "the message: ") + said(failure);
    return isFinal(failure)
        ? Outcome.permanent("The mail server refused " + what)
        : Outcome.retryable("The mail server deferred " + what);
  }

  Outcome deferral() {
    return Outcome.retryable("Nobody got the mail yet, as the server deferred " + list(deferred));
  }

  private String causes() {
    return Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(CAUSES_SHOWN)
        .map(MailFailure::said)
        .collect(joining(", from "));
  }

  private static String list(Map<InternetAddress, String> replies) {
    List<String> shown =
        replies.entrySet().stream()
            .limit(RECIPIENTS_SHOWN)
            .map(reply -> reply.getKey().getAddress() + " (" + reply.getValue() + ")")
            .toList();
    int more = replies.size() - shown.size();
    return String.join(", ", shown) + (more == 0 ? "" : " and " + more + " more");
  }

  private static String said(Throwable reply) {
    return Texts.excerpt(
        Objects.requireNonNullElse(reply.getMessage(), reply.getClass().getSimpleName()));
  }

  private static boolean isFinal(MessagingException reply) {
    return code(reply) / 100 == 5 && !LOGIN_CODES.contains(code(reply));
  }

  private static int code(MessagingException reply) {
    return property(reply, "getReturnCode", Integer.class).orElse(0);
  }

  /** The API has no reply codes, and servers hide the provider's classes from applications. */
  private static <V> Optional<V> property(MessagingException reply, String getter, Class<V> type) {
    try {
      return Optional.ofNullable(reply.getClass().getMethod(getter).invoke(reply)).map(type::cast);
    } catch (ReflectiveOperationException notAReply) {
      return Optional.empty();
    }
  }
}
