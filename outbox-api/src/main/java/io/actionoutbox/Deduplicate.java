package io.actionoutbox;

/**
 * When a new trigger is absorbed by an action of the same sink and key. A trigger counts from its
 * commit, and where timing leaves doubt, it runs.
 */
public enum Deduplicate {
  /**
   * While an action with the key is stored: a delivered one for the sink's retention, a dead letter
   * until it is discarded. For effects that happen once, such as a welcome mail.
   */
  UNTIL_CLEANUP,

  /**
   * While an action with the key waits or runs. A trigger that commits after the handler's last
   * call returned always runs. For at most one job per key at a time.
   */
  WHILE_PENDING,

  /**
   * While an action with the key waits in the same lane and has never been claimed. That action
   * keeps its place, and takes the newest payload and the earlier due time. For recomputes: a run
   * always starts after the last trigger's commit.
   */
  UNTIL_STARTED
}
