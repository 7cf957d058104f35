package io.actionoutbox.it.chaos;

import io.actionoutbox.it.chaos.app.Sinks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The successful calls of actions that had had one before.
 *
 * @param byFault how many each fault caused
 * @param unexplained those that no fault accounts for
 */
record Repeats(Map<Episode, Integer> byFault, List<Visit> unexplained) {

  static Repeats in(Evidence evidence) {
    Repeats repeats = new Repeats(new HashMap<>(), new ArrayList<>());
    Set<Visit> stragglers = evidence.stragglers();
    Map<Long, Visit> lastSuccess = new HashMap<>();
    for (Visit visit : evidence.visits()) {
      Visit before =
          visit.isDelivered() && !visit.isTo(Sinks.COUNTED)
              ? lastSuccess.put(visit.arrival().actionId(), visit)
              : null;
      if (before != null) {
        Stream.concat(Stream.of(before), Stream.of(visit).filter(stragglers::contains))
            .flatMap(
                wasted ->
                    evidence.episodes().stream()
                        .filter(episode -> episode.from <= visit.startedAt())
                        .filter(episode -> episode.castsDoubtOn(wasted, evidence.lease())))
            .findFirst()
            .ifPresentOrElse(
                cause -> repeats.byFault.merge(cause, 1, Integer::sum),
                () -> repeats.unexplained.add(visit));
      }
    }
    return repeats;
  }
}
