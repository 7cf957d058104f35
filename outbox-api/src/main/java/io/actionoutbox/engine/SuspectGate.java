package io.actionoutbox.engine;

/**
 * Lets a node tell which action brings it down. Most lost leases have an innocent cause, so actions
 * that have lost one run side by side and a cluster recovers at full speed. An action that has lost
 * more runs as the node's only suspect, across all sinks.
 */
final class SuspectGate {
  private int inside;
  private boolean exclusive;

  /** The highest suspicion that could enter now. */
  synchronized int admits() {
    if (inside == 0) {
      return Lanes.REPEAT_SUSPECT;
    }
    return exclusive ? 0 : 1;
  }

  synchronized boolean tryEnter(int suspicion) {
    if (suspicion > admits()) {
      return false;
    }
    inside++;
    exclusive = suspicion == Lanes.REPEAT_SUSPECT;
    return true;
  }

  synchronized void leave(int suspects) {
    inside -= suspects;
  }
}
