package io.actionoutbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RetryPolicyTest {
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final Duration MINUTE = Duration.ofMinutes(1);

  @Test
  void backoffGrowsByTheFactorUpToTheCap() {
    RetryPolicy policy = RetryPolicy.of(9, SECOND, 3, MINUTE);

    assertThat(IntStream.rangeClosed(1, 6).mapToObj(n -> policy.backoffAfter(n).toSeconds()))
        .containsExactly(1L, 3L, 9L, 27L, 60L, 60L);
  }

  @Test
  void backoffNeverOverflows() {
    assertThat(RetryPolicy.of(9, SECOND, 10, MINUTE).backoffAfter(Integer.MAX_VALUE))
        .isEqualTo(MINUTE);
    assertThat(RetryPolicy.of(9, Duration.ZERO, 10, MINUTE).backoffAfter(Integer.MAX_VALUE))
        .isZero();
  }

  @Test
  void theDefaultRidesOutSixHoursEvenWithTheShortestJitter() {
    RetryPolicy policy = RetryPolicy.defaults();
    long seconds =
        IntStream.range(1, policy.maxAttempts())
            .mapToLong(n -> policy.backoffAfter(n).toSeconds())
            .sum();

    assertThat((double) seconds * (1 - policy.jitter())).isGreaterThan(6 * 3600);
  }

  @Test
  void anImpossiblePolicyNamesItsFault() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RetryPolicy.of(0, SECOND, 2, MINUTE))
        .withMessageContaining("maxAttempts");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RetryPolicy.of(3, SECOND.negated(), 2, MINUTE))
        .withMessageContaining("initialBackoff");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RetryPolicy.of(3, MINUTE, 2, SECOND))
        .withMessageContaining("maxBackoff");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RetryPolicy.defaults().withJitter(1.5))
        .withMessageContaining("jitter");
    for (double factor : new double[] {0.5, Double.NaN, Double.POSITIVE_INFINITY}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> RetryPolicy.of(3, SECOND, factor, MINUTE))
          .withMessageContaining("factor");
    }
  }
}
