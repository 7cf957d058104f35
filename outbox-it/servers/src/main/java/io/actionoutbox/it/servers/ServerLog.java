package io.actionoutbox.it.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** What a server has printed from some point on. Each call reads the file anew. */
public record ServerLog(Path file, long offset) {
  /** The system property by which code in a server finds the file. */
  public static final String PROPERTY = "server.log.file";

  // "12:00:00,000 WARN  [logger] …" on WildFly; "[date] 0000002a logger  W …" on Liberty.
  private static final String WILDFLY = "\\d\\d:\\d\\d:\\d\\d,\\d{3} ";
  private static final String LIBERTY = "\\[[^]\\n]+] \\p{XDigit}{8} ";
  private static final Pattern ENTRY = Pattern.compile("(?m)^(?=" + WILDFLY + "|" + LIBERTY + ")");
  private static final Pattern ERROR = level("ERROR|SEVERE|FATAL", "EFR");
  private static final Pattern WARNING_OR_WORSE = level("WARN|ERROR|SEVERE|FATAL", "WEFR");

  /** What the server prints from now on. */
  public ServerLog fromNow() {
    return new ServerLog(file, file.toFile().length());
  }

  public String text() {
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(offset);
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Each entry with its logger, its message and its stack trace. */
  public List<String> entries() {
    return ENTRY.splitAsStream(text()).toList();
  }

  /** The entries at warning level or above, and those written to standard error. */
  public List<String> warnings() {
    return matching(WARNING_OR_WORSE);
  }

  public List<String> errors() {
    return matching(ERROR);
  }

  private List<String> matching(Pattern level) {
    return entries().stream().filter(entry -> level.matcher(entry).lookingAt()).toList();
  }

  private static Pattern level(String wildFlyNames, String libertyLetters) {
    return Pattern.compile(
        WILDFLY + "(" + wildFlyNames + ")|" + LIBERTY + "\\S* +[" + libertyLetters + "] ");
  }
}
