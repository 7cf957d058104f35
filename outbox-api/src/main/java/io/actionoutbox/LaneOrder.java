package io.actionoutbox;

/** What a failing action does to the actions behind it in its lane. */
public enum LaneOrder {
  /** They wait for its retries, and go on once it is delivered or dead-lettered. */
  STRICT,

  /** They pass it while it waits for a retry. Once due, it has its old place again. */
  DUE_FIRST,

  /** They wait for its retries, and after a dead letter until that is replayed or discarded. */
  HALT_ON_DEAD_LETTER
}
