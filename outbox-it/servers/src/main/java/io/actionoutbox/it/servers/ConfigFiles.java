package io.actionoutbox.it.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Writes a server's configuration. */
final class ConfigFiles {
  private ConfigFiles() {}

  /** A resource of this package, with its double-braced names replaced. */
  static String template(String resource, Map<String, String> values) throws IOException {
    try (InputStream in = requireNonNull(ConfigFiles.class.getResourceAsStream(resource))) {
      String text = new String(in.readAllBytes(), UTF_8);
      for (Map.Entry<String, String> value : values.entrySet()) {
        text = text.replace("{{" + value.getKey() + "}}", value.getValue());
      }
      return text;
    }
  }

  /** Formats XML, escaping the arguments. */
  static String xml(String format, Object... arguments) {
    return format.formatted(Arrays.stream(arguments).map(ConfigFiles::escape).toArray());
  }

  static <T> String lines(Collection<T> items, Function<T, String> line) {
    return items.stream().map(line).collect(joining("\n"));
  }

  static void write(Path file, String text) throws IOException {
    Files.createDirectories(requireNonNull(file.getParent()));
    Files.writeString(file, text);
  }

  static void emptyDirectory(Path directory) throws IOException {
    Files.createDirectories(directory);
    try (Stream<Path> tree = Files.walk(directory)) {
      for (Path path : tree.skip(1).sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  private static String escape(Object value) {
    return value.toString().replace("&", "&amp;").replace("<", "&lt;").replace("\"", "&quot;");
  }
}
