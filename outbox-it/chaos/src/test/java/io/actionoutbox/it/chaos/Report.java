package io.actionoutbox.it.chaos;

import static java.util.stream.Collectors.joining;

import io.actionoutbox.it.chaos.app.Sinks;
import java.util.Locale;

/** A run's figures, for a person to read. */
final class Report {
  private static final String ROW = "%-30s %9s %7s %8s  %s%n";

  private Report() {}

  static String of(Run run) {
    Evidence evidence = run.evidence();
    Repeats repeats = Repeats.in(evidence);
    Traffic capped = Traffic.of(evidence, Sinks.CAPPED);
    Traffic metered = Traffic.of(evidence, Sinks.METERED);
    StringBuilder text =
        new StringBuilder(ROW.formatted("Fault", "Recovery", "Bound", "Repeats", "Outages logged"));
    for (Episode episode : evidence.episodes()) {
      text.append(
          ROW.formatted(
              episode,
              episode.slowestRecovery().map(Time::seconds).orElse(""),
              Time.seconds(run.boundOn(episode)),
              repeats.byFault().getOrDefault(episode, 0),
              evidence.nodes().stream()
                  .map(node -> Long.toString(episode.logged.get(node).outages()))
                  .collect(joining(" "))));
      episode.samples.forEach(sample -> text.append("  ").append(sample).append('\n'));
    }
    return text.append(
            String.format(
                Locale.ROOT,
                """
                %d faults, %,d committed triggers, %,d actions, %,d calls, %,d repeats
                %s transactional calls took effect
                Under a cap of %d: at most %d calls at once, from %d nodes
                Under a rate of %d: at most %d calls in a period, from %d nodes
                After the first fault: %s
                At the end:            %s
                """,
                evidence.episodes().size(),
                evidence.committed().count(),
                evidence.visits().stream()
                    .map(visit -> visit.arrival().actionId())
                    .distinct()
                    .count(),
                evidence.visits().size(),
                repeats.byFault().values().stream()
                    .reduce(repeats.unexplained().size(), Integer::sum),
                run.counter().get(0),
                Sinks.CAP,
                capped.mostAtOnce(),
                capped.nodes(),
                Sinks.RATE.calls(),
                metered.mostWithin(Sinks.RATE.per()),
                metered.nodes(),
                run.before(),
                run.after()))
        .toString();
  }
}
