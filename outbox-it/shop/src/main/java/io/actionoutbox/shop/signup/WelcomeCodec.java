package io.actionoutbox.shop.signup;

import io.actionoutbox.JsonbCodec;
import io.actionoutbox.PayloadCodec;

/** Shows how a payload changes shape: version 1 kept the name in two parts. */
public class WelcomeCodec implements PayloadCodec<Welcome> {
  public record Version1(String customerId, String firstName, String lastName, String email) {}

  private final JsonbCodec<Version1> first = JsonbCodec.of(Version1.class);
  private final JsonbCodec<Welcome> current = JsonbCodec.of(Welcome.class);

  @Override
  public String encode(Welcome welcome) {
    return current.encode(welcome);
  }

  @Override
  public Welcome decode(String text, int handlerVersion) {
    if (handlerVersion > 1) {
      return current.decode(text, handlerVersion);
    }
    Version1 old = first.decode(text, handlerVersion);
    return new Welcome(old.customerId(), old.firstName() + " " + old.lastName(), old.email());
  }
}
