package io.actionoutbox.handlers;

import org.jspecify.annotations.Nullable;

/**
 * A value that no attempt could send. From a builder it stops the deployment, and from a payload it
 * makes a dead letter. Its message never quotes a secret.
 */
final class Unsendable extends IllegalArgumentException {
  Unsendable(String message) {
    super(message);
  }

  static void unless(boolean condition, String message) {
    if (!condition) {
      throw new Unsendable(message);
    }
  }

  static <V> V ifMissing(@Nullable V value, String what) {
    if (value == null) {
      throw new Unsendable(what + " is missing");
    }
    return value;
  }
}
