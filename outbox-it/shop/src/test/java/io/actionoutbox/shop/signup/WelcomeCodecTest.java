package io.actionoutbox.shop.signup;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WelcomeCodecTest {
  private final WelcomeCodec codec = new WelcomeCodec();
  private final Welcome ada = new Welcome("7", "Ada Lovelace", "ada@example.org");

  @Test
  void readsWhatVersionOneStored() {
    String stored =
        """
        {"customerId":"7","firstName":"Ada","lastName":"Lovelace","email":"ada@example.org"}
        """;
    assertThat(codec.decode(stored, 1)).isEqualTo(ada);
  }

  @Test
  void readsWhatItWritesUnderTheSinksVersion() {
    int version = new SendWelcome().sink().handlerVersion();
    assertThat(codec.decode(codec.encode(ada), version)).isEqualTo(ada);
  }
}
