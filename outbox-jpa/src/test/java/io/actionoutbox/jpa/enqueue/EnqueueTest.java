package io.actionoutbox.jpa.enqueue;

import static io.actionoutbox.jpa.fixture.SampleActions.MAIL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.actionoutbox.EnqueueOptions;
import io.actionoutbox.Outbox;
import io.actionoutbox.jpa.JpaStore;
import io.actionoutbox.jpa.SchemaMode;
import io.actionoutbox.jpa.fixture.Account;
import io.actionoutbox.jpa.fixture.DatabaseStack;
import io.actionoutbox.jpa.fixture.DatabaseTestBase;
import io.actionoutbox.jpa.fixture.Jta;
import io.actionoutbox.jpa.fixture.NeedsNoEmptyDatabase;
import io.actionoutbox.jpa.fixture.Orm;
import io.actionoutbox.jpa.fixture.SampleActions;
import io.actionoutbox.jpa.fixture.UnitBuilder;
import io.actionoutbox.jpa.fixture.database.DatabaseServer;
import io.actionoutbox.jpa.fixture.database.RecordingDriver;
import io.actionoutbox.jpa.fixture.database.ScratchDatabase;
import io.actionoutbox.jpa.sql.Cleanup;
import io.actionoutbox.jpa.sql.Sql;
import io.actionoutbox.spi.ActionRow;
import io.actionoutbox.spi.KeyScope;
import io.actionoutbox.spi.NewAction;
import io.actionoutbox.spi.Producer;
import io.actionoutbox.spi.Times;
import io.agroal.api.configuration.AgroalConnectionFactoryConfiguration.TransactionIsolation;
import jakarta.persistence.EntityManager;
import jakarta.persistence.SynchronizationType;
import jakarta.transaction.RollbackException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.persistence.internal.sessions.UnitOfWorkImpl;
import org.hibernate.Session;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What enqueue does, and does not do, to the caller's transaction. */
@NeedsNoEmptyDatabase
class EnqueueTest extends DatabaseTestBase {
  private static final String INSERT = "insert into outbox_intake";

  @ParameterizedTest
  @MethodSource(STACKS)
  void neverCommitsOrClosesTheCallersConnection(DatabaseStack stack) {
    JpaStore store = startWithAccounts(stack);
    Jta.begin();
    application.entityManager().persist(new Account(1, "Ada"));
    List<String> calls = RecordingDriver.record(() -> SampleActions.enqueue(store, "welcome"));
    application.entityManager().persist(new Account(2, "Grace"));
    application.entityManager().flush();
    Jta.rollback();

    assertThat(calls).isNotEmpty().doesNotContain("commit", "rollback", "close");
    assertThat(database.count("account")).isZero();
    assertThat(database.count("outbox_intake")).isZero();
  }

  @ParameterizedTest
  @MethodSource(STACKS)
  void aLargeBatchKeepsCallOrderAndLeavesThePersistenceContext(DatabaseStack stack) {
    JpaStore store = startWithAccounts(stack);
    List<NewAction> actions = SampleActions.numbered(stack.server().isEmulated() ? 600 : 2_200);
    Jta.begin();
    EntityManager callers = application.entityManager();
    Account account = new Account(1, "Ada");
    callers.persist(account);
    store.producer().insert(actions);

    assertThat(callers.contains(account)).isTrue();
    assertThat(managedEntities(callers, stack.orm())).isEqualTo(1);
    Jta.commit();
    assertThat(SampleActions.newKeys(store))
        .isEqualTo(actions.stream().map(action -> action.envelope().key()).toList());
  }

  @ParameterizedTest
  @MethodSource(POSTGRES_STACKS)
  void theInsertDoesNotAskForThePayloadBack(DatabaseStack stack) {
    JpaStore store = start(unit(stack));
    database.execute(
        "create table inserts (statement text)",
        """
        create function note_insert() returns trigger language plpgsql as $$ \
        begin insert into inserts values (current_query()); return null; end $$""",
        "create trigger note after insert on outbox_intake execute function note_insert()");

    Jta.run(() -> SampleActions.outbox(store).enqueue(MAIL, "large"));

    assertThat(database.count("inserts")).isOne();
    assertThat(database.count("inserts where statement ~* 'returning.*([*]|payload)'")).isZero();
  }

  /** H2's list of sessions, for one, fails when a transaction ends while it is read. */
  @Test
  void transactionsThatEndMeanwhileDoNotFailALookUp() {
    JpaStore store = start(unit(DatabaseServer.H2));
    AtomicBoolean finished = new AtomicBoolean();
    Sql write = Sql.of("update outbox_sink set dead = 0");
    CompletableFuture<Integer> others =
        inBackground(
            () ->
                database.jdbc(
                    jdbc -> {
                      int commits = 0;
                      do {
                        commits += jdbc.update(write);
                      } while (!finished.get());
                      return commits;
                    }));

    try (Cleanup stopped = () -> finished.set(true)) {
      Jta.begin();
      Producer producer = store.producer();
      LongSummaryStatistics times =
          IntStream.range(0, 20_000)
              .mapToLong(i -> producer.findHolders(SINK, KeyScope.STORED, List.of()).now())
              .summaryStatistics();
      assertThat(times.getMax()).isGreaterThan(times.getMin());
    }
    assertThat(others.join()).isPositive();
  }

  @ParameterizedTest
  @EnumSource
  void needsAnActiveTransaction(Orm orm) {
    JpaStore store = start(unit(new DatabaseStack(DatabaseServer.H2, orm)));
    assertThatThrownBy(() -> store.producer())
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("this thread has none");

    Jta.begin();
    Jta.REGISTRY.setRollbackOnly();
    assertThatThrownBy(() -> store.producer())
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("marked for rollback");
  }

  @ParameterizedTest
  @EnumSource
  void needsAnEntityManagerThatHasJoinedTheTransaction(Orm orm) {
    deploy(unit(new DatabaseStack(DatabaseServer.H2, orm)));
    EntityManager aloof =
        own(application.factory.createEntityManager(SynchronizationType.UNSYNCHRONIZED));
    JpaStore store =
        declared(application.open(() -> aloof, SchemaMode.MIGRATE, Duration.ofMinutes(1)));
    Jta.begin();

    assertThatThrownBy(() -> store.producer())
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("not joined", "joinTransaction()");

    aloof.joinTransaction();
    SampleActions.enqueue(store, "welcome");
    Jta.commit();
    assertThat(SampleActions.newKeys(store)).containsExactly("welcome");
  }

  @ParameterizedTest
  @EnumSource
  void aFactDoesNotCommitWithoutTheActionThatAnUnjoinedEntityManagerRefused(Orm orm) {
    startWithAccounts(new DatabaseStack(DatabaseServer.H2, orm));
    EntityManager aloof =
        own(application.factory.createEntityManager(SynchronizationType.UNSYNCHRONIZED));
    Outbox outbox =
        SampleActions.outbox(
            application.open(() -> aloof, SchemaMode.VALIDATE, Duration.ofMinutes(1)));
    Jta.begin();
    application.entityManager().persist(new Account(1, "Ada"));

    assertThatThrownBy(() -> outbox.enqueue(SampleActions.MAIL, "welcome"))
        .hasMessageContaining("not joined");

    assertThatThrownBy(Jta.MANAGER::commit).isInstanceOf(RollbackException.class);
    assertThat(database.count("account")).isZero();
  }

  @ParameterizedTest
  @MethodSource(STACKS)
  void costsNothingAtTheCallAndOneInsertAtTheCommit(DatabaseStack stack) {
    Outbox outbox = SampleActions.outbox(startWithAccounts(stack));
    Jta.begin();
    application.entityManager().persist(new Account(1, "Ada"));

    List<String> atTheCall =
        RecordingDriver.record(
            () -> {
              outbox.enqueue(MAIL, "welcome");
              outbox.enqueue(MAIL, "later", EnqueueOptions.defaults().notBefore(Instant.now()));
              outbox.cancel(MAIL, "reminder");
            });
    List<String> atTheCommit = RecordingDriver.record(Jta::commit);

    assertThat(atTheCall).isEmpty();
    assertThat(atTheCommit)
        .map(call -> call.toLowerCase(Locale.ROOT))
        .filteredOn(call -> !call.matches("commit|select (currval|lastval|last_insert).*"))
        .map(call -> call.replaceAll(" *\\(.*", ""))
        .containsExactly("insert into account", INSERT, INSERT, INSERT);
  }

  @ParameterizedTest
  @MethodSource(STACKS)
  void delaysCostATransactionAtMostThreeReadsOfTheClock(DatabaseStack stack) {
    Outbox outbox = SampleActions.outbox(start(unit(stack)));
    EnqueueOptions inAnHour = EnqueueOptions.defaults().delay(Duration.ofHours(1));
    Jta.begin();

    List<String> calls =
        RecordingDriver.record(
            () ->
                Stream.of("a", "b", "c", "d", "e")
                    .forEach(key -> outbox.enqueue(MAIL, key, inAnHour)));

    assertThat(calls)
        .hasSize(3)
        .allSatisfy(
            call ->
                assertThat(call)
                    .startsWith("select")
                    .doesNotContain(" from outbox_action", " from outbox_intake"));
  }

  @Test
  void aSlowReadOfTheClockDoesNotLetTheNextTransactionsActionComeDueFirst() {
    JpaStore store = start(unit(DatabaseServer.H2));
    Outbox outbox = SampleActions.outbox(store);
    EnqueueOptions inAnHour = EnqueueOptions.defaults().delay(Duration.ofHours(1));

    Jta.run(
        () ->
            RecordingDriver.watch(
                call -> LockSupport.parkNanos(Duration.ofMillis(200).toNanos()),
                () -> outbox.enqueue(MAIL, "first", inAnHour)));
    Jta.run(() -> outbox.enqueue(MAIL, "second", inAnHour));

    assertThat(store.<List<ActionRow>>locked(SINK, sink -> sink.newActions(2, Set.of())))
        .map(row -> row.progress().dueAt())
        .hasSize(2)
        .isSorted();
  }

  @ParameterizedTest
  @MethodSource(STACKS)
  void anActionsTimesAreTheDatabases(DatabaseStack stack) {
    JpaStore store = start(unit(stack));
    Outbox outbox = SampleActions.outbox(store);
    long hour = Times.of(Duration.ofHours(1));
    long before = store.read(reader -> reader.sink(SINK).now());

    Jta.run(
        () -> {
          outbox.enqueue(MAIL, "now");
          outbox.enqueue(MAIL, "delayed", EnqueueOptions.defaults().delay(Duration.ofHours(1)));
        });

    long after = store.read(reader -> reader.sink(SINK).now());
    List<ActionRow> rows = store.locked(SINK, sink -> sink.newActions(2, Set.of()));
    assertThat(rows)
        .allSatisfy(row -> assertThat(row.envelope().enqueuedAt()).isBetween(before, after));
    assertThat(rows.get(0).progress().dueAt()).isEqualTo(rows.get(0).envelope().enqueuedAt());
    assertThat(rows.get(1).progress().dueAt()).isBetween(before + hour, after + hour);
    assertThat(store.<Long>read(reader -> reader.sink(SINK).countNew(9, Set.of()).earliestDue()))
        .isEqualTo(rows.get(0).progress().dueAt());
  }

  @ParameterizedTest
  @MethodSource(CONCURRENT_STACKS)
  void transactionsThatChangedOneEntityAreStoredInCommitOrder(DatabaseStack stack) {
    ScratchDatabase created = createOn(stack.server());
    // H2 would let the second transaction wait for only two seconds.
    ScratchDatabase patient =
        stack.server() == DatabaseServer.H2 ? created.with(";LOCK_TIMEOUT=120000") : created;
    // Under snapshot isolation the database itself refuses the second change.
    JpaStore store =
        startWithAccounts(
            new UnitBuilder(patient, stack.orm()).isolation(TransactionIsolation.READ_COMMITTED));
    Outbox outbox = SampleActions.outbox(store);
    Jta.run(() -> application.entityManager().persist(new Account(1, "nobody")));
    Jta.begin();
    application.entityManager().find(Account.class, 1L).holder = "first";
    application.entityManager().flush();

    // The second one enqueues sooner, and before it has touched the entity.
    CompletableFuture<Boolean> second =
        inBackground(
            () ->
                Jta.inTransaction(
                    () -> {
                      outbox.enqueue(MAIL, "second");
                      application.entityManager().find(Account.class, 1L).holder = "second";
                      return true;
                    }));
    database.awaitLockWait();
    outbox.enqueue(MAIL, "first");
    Jta.commit();
    second.join();

    assertThat(SampleActions.newKeys(store)).containsExactly("first", "second");
  }

  @ParameterizedTest
  @MethodSource(STACKS)
  void aCallerThatCatchesAFailedLookUpIsNotToldThatItCommitted(DatabaseStack stack) {
    Outbox outbox = SampleActions.outbox(startWithAccounts(stack));
    database.execute("alter table outbox_intake rename to away");
    Jta.begin();
    application.entityManager().persist(new Account(1, "Ada"));

    assertRefused(outbox.enqueue(MAIL, "welcome")::absorbed, "read its tables");

    assertThatThrownBy(Jta.MANAGER::commit).isInstanceOf(RollbackException.class);
    assertThat(database.count("account")).isZero();
  }

  private JpaStore startWithAccounts(DatabaseStack stack) {
    return startWithAccounts(unit(stack));
  }

  private JpaStore startWithAccounts(UnitBuilder unit) {
    database.execute(Account.DDL);
    return start(unit.withAccounts());
  }

  private static int managedEntities(EntityManager entityManager, Orm orm) {
    return orm == Orm.HIBERNATE
        ? entityManager.unwrap(Session.class).getStatistics().getEntityCount()
        : entityManager.unwrap(UnitOfWorkImpl.class).getCloneMapping().size();
  }
}
