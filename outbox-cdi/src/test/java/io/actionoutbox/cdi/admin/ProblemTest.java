package io.actionoutbox.cdi.admin;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ProblemTest {

  @Test
  void anUnforeseenFailureTellsTheCallerNothingOfItself() {
    assertThat(Problem.of(new NullPointerException("secret")))
        .hasMessage("The request failed; the server's log says why")
        .hasNoCause();
  }
}
