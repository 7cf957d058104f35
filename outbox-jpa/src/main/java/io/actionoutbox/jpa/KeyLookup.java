package io.actionoutbox.jpa;

import io.actionoutbox.spi.KeyScope;
import io.actionoutbox.spi.State;

/** A search for the actions in a range of states that hold some keys. */
record KeyLookup(String sink, KeyScope scope, State firstState) {

  int first() {
    return ActionRows.code(firstState);
  }

  int last() {
    return ActionRows.code(scope == KeyScope.STORED ? State.DEAD : State.QUEUED);
  }

  boolean inLane() {
    return scope == KeyScope.UNSTARTED_IN_LANE;
  }
}
