package io.actionoutbox.jpa.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.EnqueueOptions;
import io.actionoutbox.Outbox;
import io.actionoutbox.jpa.JpaStore;
import io.actionoutbox.jpa.fixture.DatabaseStack;
import io.actionoutbox.jpa.fixture.DatabaseTestBase;
import io.actionoutbox.jpa.fixture.Jta;
import io.actionoutbox.jpa.fixture.NeedsNoEmptyDatabase;
import io.actionoutbox.jpa.fixture.Orm;
import io.actionoutbox.jpa.fixture.SampleActions;
import io.actionoutbox.jpa.fixture.database.DatabaseServer;
import io.actionoutbox.jpa.fixture.database.ScratchDatabase;
import io.actionoutbox.spi.ActionRow;
import io.actionoutbox.spi.LockedSink;
import io.actionoutbox.spi.StoreReader;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The application turns a connection to a schema that has the outbox's tables too. */
@NeedsNoEmptyDatabase
class OtherSchemaTest extends DatabaseTestBase {
  private JpaStore store;
  private String other;
  private String turn;

  private void startBesideAnotherSchema(DatabaseStack stack) {
    if (stack.server().isMySqlFamily()) {
      other = createOn(stack.server()).name();
      turn = "use " + other;
    } else {
      other = "tenant";
      turn = stack.server().isPostgres() ? "set search_path = tenant" : "set schema tenant";
    }
    store = start(unit(stack).connections(1));
    if (stack.server() == DatabaseServer.MYSQL) {
      return; // Its databases come with the tables.
    }
    Stream<String> before =
        stack.server().isMySqlFamily() ? Stream.of(turn) : Stream.of("create schema tenant", turn);
    ScratchDatabase.execute(
        database.url(), Stream.concat(before, database.schemaStatements().stream()).toList());
  }

  @ParameterizedTest
  @MethodSource(CONCURRENT_STACKS)
  void neitherEnqueueNorPassesUseIt(DatabaseStack stack) {
    startBesideAnotherSchema(stack);
    Outbox outbox = SampleActions.outbox(store);
    database.execute("insert into " + other + ".outbox_sink (sink) values ('mail')");
    application.execute(turn);

    for (List<String> keys : List.of(List.of("one"), List.of("one", "two"))) {
      Jta.begin();
      outbox.enqueueAll(SampleActions.MAIL, keys);
      assertCommitRefused("no node looks", "outbox_action");
    }

    assertThat(database.count(other + ".outbox_intake")).isZero();
    assertRefused(() -> store.locked(SINK, LockedSink::now), "no node looks");
    assertRefused(() -> store.read(StoreReader::sinks), "no node looks");
  }

  @ParameterizedTest
  @MethodSource(CONCURRENT_STACKS)
  void aHandlerThatTurnsToItIsMarkedWhereTheNodesLook(DatabaseStack stack) throws Exception {
    startBesideAnotherSchema(stack);
    Jta.run(() -> SampleActions.enqueue(store, "key"));
    ActionRow action = SampleActions.admitFirst(store);

    boolean committed =
        store.runAndMarkDelivered(
            () -> {
              application.execute(turn);
              return List.of(action);
            });

    assertThat(committed).isTrue();
    assertThat(database.count("outbox_action where settled_at > 0")).isOne();
  }

  @ParameterizedTest
  @MethodSource(CONCURRENT_STACKS)
  void aConnectionThatTurnsToItAfterTheCallIsRefusedToo(DatabaseStack stack) {
    startBesideAnotherSchema(stack);
    Outbox outbox = SampleActions.outbox(store);
    Jta.run(() -> outbox.enqueue(SampleActions.MAIL, "at home"));

    Jta.begin();
    outbox.enqueue(
        SampleActions.MAIL, "lost", EnqueueOptions.defaults().delay(Duration.ofHours(1)));
    application.execute(turn);

    assertCommitRefused("no node looks");
    assertThat(database.count(other + ".outbox_intake")).isZero();
  }

  /** As a restore under another name does, which inserts every column. */
  @ParameterizedTest
  @MethodSource(CONCURRENT_SERVERS)
  void storedActionsCanBeCopiedToItAndChangedThere(DatabaseServer server) {
    startBesideAnotherSchema(new DatabaseStack(server, Orm.HIBERNATE));
    Jta.run(() -> SampleActions.outbox(store).enqueue(SampleActions.MAIL, "kept"));

    database.execute("insert into " + other + ".outbox_intake select * from outbox_intake");
    ScratchDatabase.execute(database.url(), List.of(turn, "update outbox_intake set due_at = 1"));

    assertThat(database.count(other + ".outbox_intake where due_at = 1 and enqueued_at > 0"))
        .isOne();
  }

  @Test
  void aCopyOfTheIntakeWithoutItsTriggerIsRefusedToo() {
    store = start(unit(DatabaseServer.POSTGRESQL));
    database.execute(
        "create schema tenant",
        "create table tenant.outbox_intake (like outbox_intake including all)");

    Jta.begin();
    application.execute("set local search_path = tenant, public");
    SampleActions.outbox(store).enqueue(SampleActions.MAIL, "lost");

    assertCommitRefused("no node looks");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alter schema public rename to moved",
        "create schema moved; alter table outbox_intake set schema moved"
      })
  void aKeptPlanFollowsTheTableToAnotherName(String move) {
    store = start(unit(DatabaseServer.POSTGRESQL).connections(1));
    Outbox outbox = SampleActions.outbox(store);
    application.execute("set search_path = public, moved");
    // Often enough for the driver and the server to keep their plans.
    for (int i = 0; i < 12; i++) {
      String key = "key-" + i;
      Jta.run(() -> outbox.enqueue(SampleActions.MAIL, key));
    }

    database.execute(move);

    Jta.begin();
    outbox.enqueue(SampleActions.MAIL, "lost");
    assertCommitRefused("no node looks", "moved.outbox_action");
  }

  @Test
  void anIntakeThatHasLostItsFunctionIsRefusedToo() {
    startBesideAnotherSchema(new DatabaseStack(DatabaseServer.POSTGRESQL, Orm.HIBERNATE));
    database.execute("drop function tenant.outbox_action_table cascade");

    Jta.begin();
    application.execute("set local search_path = tenant");
    SampleActions.outbox(store).enqueue(SampleActions.MAIL, "lost");

    assertCommitRefused("no node looks");
  }

  @Test
  void aSearchPathIsRefusedOnlyIfItLeadsToOtherTables() {
    startBesideAnotherSchema(new DatabaseStack(DatabaseServer.POSTGRESQL, Orm.HIBERNATE));
    database.execute("create schema plain");

    // Often enough for the driver and the server to keep their plans.
    for (int i = 0; i < 12; i++) {
      String key = "key-" + i;
      Jta.run(
          () -> {
            application.execute("set local search_path = plain, public");
            SampleActions.enqueue(store, key);
          });
    }
    Jta.begin();
    application.execute("set local search_path = tenant, public");
    SampleActions.outbox(store).enqueue(SampleActions.MAIL, "lost");
    assertCommitRefused("tenant.outbox_action", "public.outbox_action", "search_path");

    assertThat(SampleActions.newKeys(store)).hasSize(12);
  }
}
