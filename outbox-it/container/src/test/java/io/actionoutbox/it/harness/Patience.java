package io.actionoutbox.it.harness;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** How the suite waits, on either side of the server. */
public final class Patience {
  /** Reached only by a test that fails, so it is ample for a slow machine. */
  public static final Duration LIMIT = Duration.ofSeconds(90);

  private Patience() {}

  /** Unlike Awaitility's own, it does not fail for what some thread of the server has thrown. */
  public static ConditionFactory await() {
    return Awaitility.await().atMost(LIMIT).dontCatchUncaughtExceptions();
  }
}
