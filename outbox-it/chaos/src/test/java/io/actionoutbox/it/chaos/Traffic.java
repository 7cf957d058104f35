package io.actionoutbox.it.chaos;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** How hard some calls, in the order of their start, pressed on the receiver. */
record Traffic(List<Visit> visits) {

  static Traffic of(Evidence evidence, String sink) {
    return new Traffic(evidence.leasedVisits(sink));
  }

  int mostAtOnce() {
    return mostOpen(Visit::endedAt);
  }

  int mostWithin(Duration period) {
    return mostOpen(visit -> visit.startedAt() + Time.micros(period));
  }

  long nodes() {
    return visits.stream().map(visit -> visit.arrival().node()).distinct().count();
  }

  private int mostOpen(Function<Visit, Long> end) {
    List<Long> ends = new ArrayList<>();
    int most = 0;
    for (Visit visit : visits) {
      ends.removeIf(time -> time <= visit.startedAt());
      ends.add(end.apply(visit));
      most = Math.max(most, ends.size());
    }
    return most;
  }
}
