package io.actionoutbox.simulation;

import io.actionoutbox.spi.LaneRow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Ways for a store to break a rule, which show that the checker notices. */
enum Sabotage {
  NONE,
  /** A node always finds the lease that it last wrote. */
  FENCING,
  /** A run is read backwards. */
  ORDERING,
  /** No key is ever found. */
  DEDUPLICATION,
  /** A committed effect is never found. */
  EFFECTS;

  Object distort(String method, Object answer, Map<String, LaneRow> ownLeases) {
    if (this == FENCING && method.equals("lanes")) {
      return ((List<?>) answer)
          .stream()
              .map(LaneRow.class::cast)
              .map(lane -> ownLeases.getOrDefault(lane.name(), lane))
              .toList();
    }
    if (this == EFFECTS && method.equals("applied")) {
      return ((Map<?, ?>) answer)
          .keySet().stream().collect(Collectors.toMap(id -> id, id -> false));
    }
    if (this == ORDERING && method.equals("heads")) {
      List<?> reversed = new ArrayList<>((List<?>) answer);
      Collections.reverse(reversed);
      return reversed;
    }
    return this == DEDUPLICATION && method.equals("holders") ? List.of() : answer;
  }
}
