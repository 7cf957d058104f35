package io.actionoutbox.it.harness;

import java.io.File;
import java.util.Arrays;

/** Finds jars on the suite's class path. */
public final class Jars {
  private Jars() {}

  /** What an application gets by depending on outbox-cdi, as this build packaged it. */
  public static File[] library() {
    return named("outbox-api", "outbox-jpa", "outbox-cdi");
  }

  public static File[] jackson() {
    return named(
        "jackson-databind", "jackson-core", "jackson-annotations", "jackson-datatype-jsr310");
  }

  public static File[] assertions() {
    return named("assertj-core", "awaitility", "hamcrest");
  }

  public static File[] named(String... artifactIds) {
    return Arrays.stream(artifactIds).map(Jars::find).toArray(File[]::new);
  }

  private static File find(String artifactId) {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(File::new)
        .filter(file -> file.getName().matches(artifactId + "-\\d.*(?<!-tests)\\.jar"))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "No jar of " + artifactId + " is on the class path: run with outbox-it/run"));
  }
}
