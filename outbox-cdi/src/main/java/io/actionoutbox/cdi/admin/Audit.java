package io.actionoutbox.cdi.admin;

import io.actionoutbox.ops.ChangeResult;
import jakarta.ws.rs.core.Response;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.regex.Pattern;

/** Logs each change of one operator. Users' text appears as JSON, and never a payload. */
final class Audit {
  static final Logger LOG = System.getLogger("io.actionoutbox.admin");

  /** JSON leaves these as they are, but they end or reorder a line in some viewers. */
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private final String operator;

  Audit(String operator) {
    this.operator = operator;
  }

  /** Answers a change of one action, and logs it if it was made. */
  Response changed(String verb, long id, ChangeResult result) {
    Problem.unlessDone(id, result);
    return changed(verb + " an action", new Members().with("id", Long.toString(id)));
  }

  Response changed(String what, Members subject) {
    record(what, subject);
    return Response.noContent().build();
  }

  void record(String what, Members subject) {
    String line = "Operator " + Members.JSON.createValue(operator) + " " + what + ": " + subject;
    LOG.log(Level.INFO, UNPRINTABLE.matcher(line).replaceAll(match -> escaped(match.group())));
  }

  private static String escaped(String character) {
    StringBuilder escapes = new StringBuilder();
    character.chars().forEach(unit -> escapes.append("\\\\u%04x".formatted(unit)));
    return escapes.toString();
  }
}
