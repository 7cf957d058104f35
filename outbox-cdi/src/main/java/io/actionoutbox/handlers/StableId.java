package io.actionoutbox.handlers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.actionoutbox.Delivery;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** What receivers drop repeats by. As a hash it fits any header and does not show the key. */
final class StableId {
  private static final int BYTES = 16;

  private StableId() {}

  static String of(Delivery<?> delivery) throws NoSuchAlgorithmException {
    // A sink's name has no white space, so no two pairs give one text.
    byte[] pair = (delivery.sink() + "\n" + delivery.idempotencyKey()).getBytes(UTF_8);
    return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(pair), 0, BYTES);
  }
}
