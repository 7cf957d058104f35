package io.actionoutbox.it.chaos.app;

/** What the receiver tells a handler to do. */
public enum Answer {
  /** Work for a moment, and ask again. */
  WAIT,
  DELIVER,
  FAIL,
  SNOOZE,
  HALT
}
