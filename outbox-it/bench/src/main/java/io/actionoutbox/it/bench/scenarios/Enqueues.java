package io.actionoutbox.it.bench.scenarios;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.actionoutbox.Deduplicate;
import io.actionoutbox.EnqueueOptions;
import io.actionoutbox.it.bench.contenders.OutboxNode;
import io.actionoutbox.it.bench.harness.BenchContext;
import io.actionoutbox.it.bench.harness.BenchDatabase;
import io.actionoutbox.it.bench.harness.BusinessRow;
import io.actionoutbox.it.bench.harness.DurablePostgres;
import io.actionoutbox.it.bench.harness.Goal;
import io.actionoutbox.it.bench.harness.PlainOutboxRow;
import io.actionoutbox.it.bench.harness.Provider;
import io.actionoutbox.it.bench.harness.Results;
import io.actionoutbox.it.bench.workload.LaneSpread;
import io.actionoutbox.it.bench.workload.Message;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** What enqueuing costs a small business transaction. Nothing is delivered meanwhile. */
public final class Enqueues {
  private static final int PRODUCERS = 4;
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The cases take this many turns in each round, so that a busy moment falls on them all. */
  private static final int TURNS = 8;

  private static final String PERSIST = "a second persist";
  private static final String ENQUEUE = "an enqueue";
  private static final String PLAIN_ROW = "a persist of a plain outbox row";
  private static final String READ = "an enqueue whose report is read";
  private static final String DELAYED = "an enqueue with a delay";
  private static final String FIVE_PERSISTS = "five more persists";
  private static final String FIVE_ENQUEUES = "five enqueues";

  private final OutboxNode node;
  private final AtomicInteger numbers = new AtomicInteger();
  private final AtomicInteger plainNumbers = new AtomicInteger();

  private Enqueues(OutboxNode node, BenchDatabase database) {
    this.node = node;
    database.execute(BusinessRow.TABLE);
    database.execute(PlainOutboxRow.TABLE);
  }

  public static void underBothProviders(BenchContext lab) throws Exception {
    Results results = lab.results();
    for (Provider provider : Provider.values()) {
      String prefix = provider + ", with ";
      try (BenchDatabase database = lab.postgres().newDatabase();
          OutboxNode node = OutboxNode.under(provider, database)) {
        Enqueues enqueues = new Enqueues(node, database);
        int count = lab.scaled(provider == Provider.HIBERNATE ? 8_000 : 4_000);
        enqueues.compare(results, prefix, 4, count, enqueues.cases(PERSIST, ENQUEUE, PLAIN_ROW));
        enqueues.compare(
            results,
            prefix,
            1,
            count / 4,
            enqueues.cases(FIVE_PERSISTS, FIVE_ENQUEUES, READ, DELAYED));
        requireStored(database, enqueues.numbers.get());
      }
      results.compare(
          provider + ", one enqueue over one persist", prefix + ENQUEUE, prefix + PERSIST);
      results.compare(
          provider + ", a plain outbox row over one persist", prefix + PLAIN_ROW, prefix + PERSIST);
      results.compare(
          provider + ", five enqueues over five persists",
          prefix + FIVE_ENQUEUES,
          prefix + FIVE_PERSISTS);
      countRoundTrips(lab, provider);
      double loop = Imports.loopOverBatch(lab, provider);
      if (provider == Provider.HIBERNATE) {
        results.reach(Goal.ENQUEUE, results.ratio(prefix + ENQUEUE, prefix + PERSIST));
        results.reach(Goal.IMPORT_LOOP, loop);
      }
    }
  }

  /** What each case does after the transaction's first persist. */
  private Map<String, Runnable> cases(String... names) {
    Map<String, Runnable> cases = new LinkedHashMap<>();
    EnqueueOptions delayed = EnqueueOptions.defaults().delay(Duration.ofHours(1));
    cases.put(PERSIST, this::persist);
    cases.put(ENQUEUE, this::enqueue);
    cases.put(PLAIN_ROW, this::persistPlainRow);
    cases.put(FIVE_PERSISTS, () -> IntStream.range(0, 5).forEach(i -> persist()));
    cases.put(FIVE_ENQUEUES, () -> IntStream.range(0, 5).forEach(i -> enqueue()));
    cases.put(READ, () -> node.add(next(), EnqueueOptions.defaults()).absorbed());
    cases.put(DELAYED, () -> node.add(next(), delayed));
    cases.keySet().retainAll(List.of(names));
    return cases;
  }

  private void persist() {
    node.unit().entityManager().persist(new BusinessRow());
  }

  private void persistPlainRow() {
    Message message = Message.of(plainNumbers.getAndIncrement(), LaneSpread.MANY_LANES.lanes);
    String payload;
    try {
      payload = JSON.writeValueAsString(message);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
    node.unit()
        .entityManager()
        .persist(new PlainOutboxRow(message.key(), message.laneName(), payload));
  }

  private void enqueue() {
    node.add(next());
  }

  private List<Message> next() {
    return List.of(Message.of(numbers.getAndIncrement(), LaneSpread.MANY_LANES.lanes));
  }

  private void compare(
      Results results, String prefix, int warmUps, int count, Map<String, Runnable> cases)
      throws Exception {
    int perTurn = Math.max(1, count / TURNS);
    results.rounds(
        warmUps,
        5,
        () -> {
          Map<String, Long> nanos = new LinkedHashMap<>();
          for (int turn = 0; turn < TURNS; turn++) {
            for (Map.Entry<String, Runnable> each : cases.entrySet()) {
              nanos.merge(each.getKey(), nanosOf(perTurn, each.getValue()), Long::sum);
            }
          }
          nanos.forEach(
              (name, sum) ->
                  results.add(
                      prefix + name, "transactions/s", 1e9 * perTurn * TURNS / (double) sum));
        });
  }

  private long nanosOf(int transactions, Runnable afterThePersist) throws Exception {
    AtomicInteger left = new AtomicInteger(transactions);
    long start = System.nanoTime();
    BenchContext.inParallel(
        PRODUCERS,
        producer -> {
          while (left.getAndDecrement() > 0) {
            node.unit()
                .inNew(
                    () -> {
                      persist();
                      afterThePersist.run();
                      return true;
                    });
          }
        });
    return System.nanoTime() - start;
  }

  /**
   * Each statement is a round trip, and so is the commit. The driver sends BEGIN with the first.
   */
  private static void countRoundTrips(BenchContext lab, Provider provider) throws Exception {
    int count = 100;
    try (BenchDatabase database = lab.postgres().newDatabase()) {
      lab.postgres().track(database);
      try (OutboxNode node = OutboxNode.under(provider, database)) {
        Enqueues enqueues = new Enqueues(node, database);
        for (Map.Entry<String, Runnable> each :
            enqueues
                .cases(PERSIST, ENQUEUE, FIVE_PERSISTS, FIVE_ENQUEUES, READ, DELAYED)
                .entrySet()) {
          DurablePostgres.Usage before = lab.postgres().usage(database);
          enqueues.nanosOf(count, each.getValue());
          long statements = lab.postgres().usage(database).since(before).statements();
          lab.results()
              .add(
                  provider + ", round trips with " + each.getKey(),
                  "per transaction",
                  1 + (double) statements / count);
        }
      }
    }
  }

  /**
   * One key has 100,000 rows that a pass has absorbed, and an old snapshot keeps PostgreSQL from
   * removing them. A look-up of that key has to step over them all.
   */
  public static void onAHotKey(BenchContext lab) throws Exception {
    EnqueueOptions hot =
        EnqueueOptions.defaults().key("hot").deduplicate(Deduplicate.WHILE_PENDING);
    String prefix = "under an old snapshot, with ";
    String onTheKey = "an enqueue of a hot key";
    try (BenchDatabase database = lab.postgres().newDatabase();
        OutboxNode node = OutboxNode.under(Provider.HIBERNATE, database);
        Connection old = DriverManager.getConnection(database.url());
        Statement snapshot = old.createStatement()) {
      Enqueues enqueues = new Enqueues(node, database);
      snapshot.execute("begin isolation level repeatable read; select from outbox_sink");
      node.unit().inNew(() -> node.add(Message.range(0, lab.scaled(100_000), 1), hot));
      database.execute("delete from " + OutboxNode.NEW_ROWS);
      Map<String, Runnable> cases = enqueues.cases(PERSIST, ENQUEUE);
      cases.put(onTheKey, () -> node.add(enqueues.next(), hot));
      enqueues.compare(lab.results(), prefix, 2, lab.scaled(4_000), cases);
    }
    lab.results()
        .compare(
            "under an old snapshot, a new key over a persist", prefix + ENQUEUE, prefix + PERSIST);
    lab.results()
        .compare(
            "under an old snapshot, a hot key over a persist", prefix + onTheKey, prefix + PERSIST);
  }

  static void requireStored(BenchDatabase database, int actions) {
    if (database.number("select count(distinct action_key) from " + OutboxNode.NEW_ROWS)
        != actions) {
      throw new IllegalStateException("The run does not count: actions are missing");
    }
  }
}
