package io.actionoutbox.engine;

/**
 * How much more of a sink a node can take on.
 *
 * @param idleWorkers each may have one action even beyond {@code bytes}
 */
record Room(int actions, int lanes, int perLane, int idleWorkers, long bytes) {

  Room atMost(int limit) {
    return new Room(Math.min(actions, limit), lanes, perLane, idleWorkers, bytes);
  }

  Room inLanes(int limit) {
    return new Room(actions, Math.min(lanes, limit), perLane, idleWorkers, bytes);
  }

  Room inRunsOf(int limit) {
    return new Room(actions, lanes, Math.min(perLane, limit), idleWorkers, bytes);
  }

  boolean isNone() {
    return actions <= 0 || lanes <= 0;
  }
}
