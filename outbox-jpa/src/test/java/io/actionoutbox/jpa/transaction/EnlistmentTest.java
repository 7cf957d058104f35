package io.actionoutbox.jpa.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.actionoutbox.Outbox;
import io.actionoutbox.jpa.JpaStore;
import io.actionoutbox.jpa.fixture.Account;
import io.actionoutbox.jpa.fixture.DatabaseStack;
import io.actionoutbox.jpa.fixture.DatabaseTestBase;
import io.actionoutbox.jpa.fixture.Jta;
import io.actionoutbox.jpa.fixture.NeedsNoEmptyDatabase;
import io.actionoutbox.jpa.fixture.SampleActions;
import io.actionoutbox.jpa.fixture.UnitBuilder;
import io.actionoutbox.jpa.fixture.database.CheckedCalls;
import io.actionoutbox.jpa.fixture.database.RecordingDriver;
import io.actionoutbox.jpa.fixture.database.StrayConnections;
import io.actionoutbox.spi.ActionRow;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Nothing is written on a connection that the pool has left outside the transaction. */
@NeedsNoEmptyDatabase
class EnlistmentTest extends DatabaseTestBase {
  private StrayConnections strays;
  private JpaStore store;

  private void startWithStrays(UnitBuilder unit) {
    strays = new StrayConnections(database);
    store = start(unit.through(strays::among));
  }

  /** Not on SQLite, where Hibernate takes a further connection only to read the new id. */
  @ParameterizedTest
  @MethodSource(CONCURRENT_STACKS)
  void noActionOrCancellationIsWritten(DatabaseStack stack) {
    startWithStrays(unit(stack));
    assertEnqueuesRefuseStrays();
  }

  @ParameterizedTest
  @MethodSource(CONCURRENT_STACKS)
  void underXaOnlyTheStrayIsRefused(DatabaseStack stack) {
    startWithStrays(unit(stack).xa());
    assertEnqueuesRefuseStrays();
  }

  private void assertEnqueuesRefuseStrays() {
    Outbox outbox = SampleActions.outbox(store);
    Runnable business =
        () -> {
          outbox.enqueue(SampleActions.MAIL, "a");
          outbox.enqueueAll(SampleActions.MAIL, List.of("b", "c"));
          outbox.cancel(SampleActions.MAIL, "d");
        };

    assertRefusesEachStray(() -> Jta.run(business), () -> database.count("outbox_intake"), 4);
  }

  @ParameterizedTest
  @MethodSource(STACKS)
  void noPassRuns(DatabaseStack stack) {
    startWithStrays(unit(stack));
    Runnable pass =
        () ->
            store.locked(
                SINK,
                sink -> {
                  sink.insertLanes(List.of(SampleActions.lane("a", 1)));
                  return true;
                });

    assertRefusesEachStray(pass, () -> database.count("outbox_lane"), 1);
  }

  @ParameterizedTest
  @MethodSource(STACKS)
  void aTransactionalHandlerWritesNeitherItsEntitiesNorItsMark(DatabaseStack stack) {
    UnitBuilder unit = unit(stack).withAccounts();
    database.execute(Account.DDL);
    startWithStrays(unit);
    Jta.run(() -> SampleActions.enqueue(store, "key"));
    ActionRow claimed = SampleActions.admitFirst(store);
    Runnable call =
        () ->
            CheckedCalls.run(
                () ->
                    store.runAndMarkDelivered(
                        () -> {
                          application.entityManager().persist(new Account(1, "Ada"));
                          return List.of(claimed);
                        }));
    List<Long> ids = List.of(claimed.id());
    LongSupplier marks =
        () -> store.locked(SINK, sink -> sink.deliveryMarks(ids)).get(claimed.id()) ? 1 : 0;

    assertRefusesEachStray(call, () -> database.count("account") + marks.getAsLong(), 2);
  }

  @ParameterizedTest
  @MethodSource(STACKS)
  void theCheckCostsAnEnqueueNoStatement(DatabaseStack stack) {
    store = start(unit(stack));
    Jta.begin();

    List<String> calls =
        RecordingDriver.record(() -> store.producer().insert(SampleActions.numbered(2)));

    assertThat(calls)
        .filteredOn(call -> !call.matches("(?i)select last(val|_insert_\\w+)\\(\\)"))
        .hasSize(2)
        .allMatch(call -> call.contains("outbox_intake"));
  }

  /** Makes each connection of the work the stray in turn, until the work gets by without one. */
  private void assertRefusesEachStray(Runnable work, LongSupplier written, long expected) {
    AtomicReference<Throwable> failure = new AtomicReference<>();
    int nth = 1;
    while (strays.lendAs(nth, () -> failure.set(catchThrowable(work::run)))) {
      assertThat(failure.get())
          .as("with a stray as connection %s", nth)
          .hasStackTraceContaining("a connection that is outside the JTA transaction");
      assertThat(written.getAsLong()).isZero();
      nth++;
    }
    assertThat(nth).isGreaterThan(1);
    assertThat(failure.get()).isNull();
    assertThat(written.getAsLong()).isEqualTo(expected);
  }
}
