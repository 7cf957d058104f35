package io.actionoutbox.engine;

import io.actionoutbox.ops.BulkReport;
import io.actionoutbox.ops.DeadLetterFilter;
import io.actionoutbox.ops.PageRequest;
import io.actionoutbox.spi.ActionRow;
import io.actionoutbox.spi.DeadLetterQuery;
import io.actionoutbox.spi.SinkRow;
import java.util.List;
import java.util.function.BiFunction;

/**
 * One batch of a replay or discard by filter. It walks each sink by position, up to the last
 * position given out when it got there. A replay takes a later one, so the walk always ends.
 */
final class BulkChange {
  private static final String LIST = "bulk";

  private final Node node;
  private final Intervention intervention;
  private final BiFunction<Ledger, List<ActionRow>, Integer> change;

  private record Step(int seen, int changed, Cursor next) {}

  BulkChange(
      Node node, Intervention intervention, BiFunction<Ledger, List<ActionRow>, Integer> change) {
    this.node = node;
    this.intervention = intervention;
    this.change = change;
  }

  BulkReport run(DeadLetterFilter filter, PageRequest batch) {
    if (filter.equals(DeadLetterFilter.where())) {
      throw new IllegalArgumentException(
          "The filter is empty: give a condition, or ask for every dead letter with DeadLetterFilter.everything()");
    }
    DeadLetterQuery query = Filters.query(filter);
    Cursor from = Cursor.parse(LIST, batch.cursor(), new Cursor(0, 0, ""));
    int seen = 0;
    int changed = 0;
    for (SinkRow sink : node.store().read(store -> Filters.sinks(store, filter.sink()))) {
      if (sink.dead() == 0 || sink.name().compareTo(from.sink()) < 0) {
        continue;
      }
      Cursor start =
          sink.name().equals(from.sink()) ? from : new Cursor(0, sink.sequence(), sink.name());
      int limit = batch.limit() - seen;
      Step step = intervention.inOrder(sink.name(), ledger -> step(ledger, query, start, limit));
      seen += step.seen();
      changed += step.changed();
      if (seen == batch.limit()) {
        return new BulkReport(changed, seen - changed, step.next().format(LIST));
      }
    }
    return new BulkReport(changed, seen - changed, null);
  }

  private Step step(Ledger ledger, DeadLetterQuery query, Cursor from, int limit) {
    List<ActionRow> letters =
        ledger.flushed().deadLettersInOrder(query, from.major(), from.minor(), limit);
    long reached =
        letters.isEmpty() ? from.major() : letters.get(letters.size() - 1).progress().position();
    return new Step(
        letters.size(),
        change.apply(ledger, letters),
        new Cursor(reached, from.minor(), from.sink()));
  }
}
