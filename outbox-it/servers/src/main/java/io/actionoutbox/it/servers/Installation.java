package io.actionoutbox.it.servers;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** Finds what the build unpacked next to this module's jar. Running servers only read it. */
final class Installation {
  private Installation() {}

  static Path directory(String name) {
    Path directory = locationOf(Installation.class).resolveSibling(name);
    if (!Files.isDirectory(directory)) {
      throw new IllegalStateException(
          directory + " is missing: run `mvn package -pl outbox-it/servers`");
    }
    return directory;
  }

  static Path locationOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }
}
