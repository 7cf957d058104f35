package io.actionoutbox.it.setups;

import io.actionoutbox.it.servers.ServerLog;
import java.util.List;

/** Tells the warnings that the library is to blame for from the others. */
final class Warnings {
  /** What the providers and servers also say to an application without the library. */
  private static final List<String> UNRELATED = List.of("Failed to find MBean Server");

  private Warnings() {}

  static List<String> aboutTheLibrary(ServerLog log) {
    return log.warnings().stream()
        .filter(warning -> UNRELATED.stream().noneMatch(warning::contains))
        .toList();
  }
}
