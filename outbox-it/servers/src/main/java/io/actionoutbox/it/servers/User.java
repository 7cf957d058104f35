package io.actionoutbox.it.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;

/** A login that the server knows, with its one role. */
public record User(String name, String password, String role) {

  /** The value of the {@code Authorization} header for BASIC authentication. */
  public String authorization() {
    return "Basic " + Base64.getEncoder().encodeToString((name + ":" + password).getBytes(UTF_8));
  }
}
