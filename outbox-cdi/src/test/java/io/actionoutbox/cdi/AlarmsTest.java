package io.actionoutbox.cdi;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AlarmsTest {
  private static final long SECOND = 1_000_000_000;

  private final Alarms alarms = new Alarms();

  @Test
  void onlyAnEarlierTickNeedsAnotherTimer() {
    assertThat(alarms.needsTimer(0, 2 * SECOND)).isTrue();
    assertThat(alarms.needsTimer(0, 3 * SECOND)).isFalse();
    assertThat(alarms.needsTimer(0, SECOND)).isTrue();
  }

  @Test
  void aTimerThatFiredEarlyOrIsOverdueCoversNothing() {
    assertThat(alarms.needsTimer(0, SECOND)).isTrue();
    alarms.fired(SECOND);
    assertThat(alarms.needsTimer(SECOND - 1, 2 * SECOND)).isTrue();
    assertThat(alarms.needsTimer(3 * SECOND, 4 * SECOND)).isTrue();
  }
}
