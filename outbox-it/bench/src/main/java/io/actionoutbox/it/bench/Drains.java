package io.actionoutbox.it.bench;

import io.actionoutbox.it.bench.Contender.Kind;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How fast a stored backlog is delivered, and what that costs the database. */
final class Drains {
  /** The contenders without order run only where there is none to keep. */
  static final List<Entry> ENTRIES =
      List.of(
          new Entry(Shape.OWN_LANE, Kind.OUTBOX),
          new Entry(Shape.OWN_LANE, Kind.DB_SCHEDULER),
          new Entry(Shape.OWN_LANE, Kind.NAMASTACK),
          new Entry(Shape.OWN_LANE, Kind.CEILING),
          new Entry(Shape.MANY_LANES, Kind.OUTBOX),
          new Entry(Shape.MANY_LANES, Kind.NAMASTACK),
          new Entry(Shape.ONE_LANE, Kind.OUTBOX),
          new Entry(Shape.ONE_LANE, Kind.NAMASTACK));

  private Drains() {}

  record Entry(Shape shape, Kind kind) {
    String name(String part) {
      return part + ", " + shape.label + ", " + kind.label;
    }

    Backlog store(Lab lab, int size) throws Exception {
      return new Backlog(lab.postgres().newDatabase(), kind, shape, size);
    }
  }

  static void againstPeers(Lab lab) throws Exception {
    Results results = lab.results();
    Map<String, Backlog> backlogs = new LinkedHashMap<>();
    for (Entry entry : ENTRIES) {
      backlogs.put(entry.name("drain"), entry.store(lab, lab.backlog()));
    }
    // It takes longer than all the others together, and the other shapes have warmed its code.
    Map<String, Backlog> quick = new LinkedHashMap<>(backlogs);
    quick.remove(new Entry(Shape.ONE_LANE, Kind.NAMASTACK).name("drain"));
    results.rounds(3, 2, () -> drainEach(results, quick));
    drainInTurnsAndClose(results, backlogs);
    results.reach(Goal.DRAIN_OWN_LANE, lead(results, Shape.OWN_LANE, Kind.DB_SCHEDULER));
    results.reach(Goal.DRAIN_MANY_LANES, lead(results, Shape.MANY_LANES, Kind.NAMASTACK));
    results.reach(Goal.DRAIN_ONE_LANE, lead(results, Shape.ONE_LANE, Kind.NAMASTACK));
    Chart.write(results, lab.backlog(), Path.of("drain.svg"));
  }

  private static double lead(Results results, Shape shape, Kind peer) {
    return results.ratio(
        new Entry(shape, Kind.OUTBOX).name("drain"), new Entry(shape, peer).name("drain"));
  }

  static void tenfold(Lab lab) throws Exception {
    double worst = 0;
    for (Shape shape : Shape.values()) {
      Entry entry = new Entry(shape, Kind.OUTBOX);
      String usual = entry.name("usual backlog");
      String tenfold = entry.name("tenfold backlog");
      Map<String, Backlog> backlogs = new LinkedHashMap<>();
      backlogs.put(usual, entry.store(lab, lab.backlog()));
      backlogs.put(tenfold, entry.store(lab, 10 * lab.backlog()));
      drainInTurnsAndClose(lab.results(), backlogs);
      worst = Math.max(worst, lab.results().ratio(usual, tenfold));
    }
    lab.results().reach(Goal.TENFOLD_BACKLOG, worst);
  }

  private static void drainEach(Results results, Map<String, Backlog> backlogs)
      throws InterruptedException {
    for (Map.Entry<String, Backlog> backlog : backlogs.entrySet()) {
      results.add(backlog.getKey(), "actions/s", backlog.getValue().drain());
    }
  }

  private static void drainInTurnsAndClose(Results results, Map<String, Backlog> backlogs)
      throws Exception {
    results.rounds(0, 3, () -> drainEach(results, backlogs));
    for (Backlog backlog : backlogs.values()) {
      backlog.close();
    }
  }

  static void costs(Lab lab) throws Exception {
    double size = lab.backlog();
    for (Entry entry : ENTRIES) {
      if (entry.kind == Kind.OUTBOX || entry.shape == Shape.OWN_LANE) {
        Database database = lab.postgres().newDatabase();
        lab.postgres().track(database);
        try (Backlog backlog = new Backlog(database, entry.kind, entry.shape, lab.backlog())) {
          backlog.restore();
          Postgres.Usage before = lab.postgres().usage(database);
          backlog.deliver();
          Postgres.Usage used = lab.postgres().usage(database).since(before);
          lab.results()
              .add(entry.name("statements"), "per action", (double) used.statements() / size);
          lab.results().add(entry.name("commits"), "per action", (double) used.commits() / size);
          lab.results().add(entry.name("WAL"), "bytes per action", (double) used.walBytes() / size);
        }
      }
    }
  }
}
