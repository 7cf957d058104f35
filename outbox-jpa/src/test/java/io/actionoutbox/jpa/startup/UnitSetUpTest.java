package io.actionoutbox.jpa.startup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.actionoutbox.OutboxUnavailableException;
import io.actionoutbox.jpa.JpaStore;
import io.actionoutbox.jpa.SchemaMode;
import io.actionoutbox.jpa.enqueue.EnqueuedAction;
import io.actionoutbox.jpa.fixture.DatabaseStack;
import io.actionoutbox.jpa.fixture.DatabaseTestBase;
import io.actionoutbox.jpa.fixture.Jta;
import io.actionoutbox.jpa.fixture.Orm;
import io.actionoutbox.jpa.fixture.SampleActions;
import io.actionoutbox.jpa.fixture.UnitBuilder;
import io.actionoutbox.jpa.fixture.UnitWideSettings;
import io.actionoutbox.jpa.fixture.database.DatabaseServer;
import io.actionoutbox.ops.DeadLetterReason;
import io.actionoutbox.spi.ActionRow;
import io.actionoutbox.spi.Cause;
import io.actionoutbox.spi.FailureRow;
import io.agroal.api.configuration.AgroalConnectionFactoryConfiguration.TransactionIsolation;
import jakarta.persistence.SharedCacheMode;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import java.util.stream.Stream;
import org.apache.openjpa.persistence.PersistenceProviderImpl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever a persistence unit sets, the store works or refuses to open and gives the fix. */
class UnitSetUpTest extends DatabaseTestBase {
  private static final String GENERATION = "jakarta.persistence.schema-generation.database.action";
  private static final String MAPPING = "META-INF/outbox-orm.xml";

  @ParameterizedTest
  @EnumSource
  void aMissingMappingFileIsNamed(Orm orm) {
    deploy(onH2(orm).mappingFiles().withAccounts());
    assertRefused(application::open, "<mapping-file>META-INF/outbox-orm.xml</mapping-file>");
    assertThat(catchThrowableOfType(OutboxUnavailableException.class, application::open))
        .matches(JpaStore::lacksMappingFile);
  }

  @Test
  void openJpaIsRefusedByName() {
    String manager = "com.arjuna.ats.jta.TransactionManager.transactionManager";
    UnitBuilder unit =
        onH2(Orm.HIBERNATE)
            .provider(new PersistenceProviderImpl())
            .property(
                "openjpa.ManagedRuntime", "invocation(TransactionManagerMethod=" + manager + ")")
            .property("openjpa.DynamicEnhancementAgent", "false")
            .property("openjpa.Log", "none");

    assertRefused(deploy(unit)::open, "OpenJPA is not supported", "Hibernate or EclipseLink");
    undeploy();

    assertRefused(deploy(unit.mappingFiles())::open, "OpenJPA is not supported");
  }

  @ParameterizedTest
  @EnumSource
  void aResourceLocalUnitIsRefused(Orm orm) {
    deploy(onH2(orm).resourceLocal());
    assertRefused(application::open, "RESOURCE_LOCAL", "transaction-type=\"JTA\"");
  }

  @ParameterizedTest
  @EnumSource
  void aDataSourceOutsideJtaIsRefused(Orm orm) {
    deploy(onH2(orm).notEnlisted());
    assertRefused(application::open, "take part in JTA transactions");
    assertThat(database.count("outbox_intake")).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void soItIsWithAutoCommitOff(Orm orm) {
    deploy(onH2(orm).notEnlisted().autoCommitOff());
    assertRefused(application::open, "take part in JTA transactions");
  }

  @ParameterizedTest
  @MethodSource(STACKS)
  void dropAndCreateStartsAfreshEachTime(DatabaseStack stack) {
    UnitBuilder unit = unit(stack).withAccounts().property(GENERATION, "drop-and-create");
    JpaStore before = start(unit);
    assertStoresExactly(before);
    SampleActions.admitFirst(before);
    before.locked(
        SINK,
        sink -> {
          sink.insertLanes(List.of(SampleActions.lane("stale", 1)));
          sink.addFailures(List.of(new FailureRow(2, 1, 1, "stale", null)));
          sink.countCauses(Map.of(new Cause(DeadLetterReason.PERMANENT, "stale"), 1L));
          return true;
        });
    undeploy();

    JpaStore after = deploy(unit).open();

    assertThat(database.rowTables()).allMatch(table -> database.count(table) == 0);
    assertStoresExactly(after);
  }

  @ParameterizedTest
  @CsvSource({
    "HIBERNATE, hibernate.hbm2ddl.auto, create",
    "HIBERNATE, hibernate.hbm2ddl.auto, create-drop",
    "HIBERNATE, javax.persistence.schema-generation.database.action, drop-and-create",
    "ECLIPSELINK, eclipselink.ddl-generation, drop-and-create-tables"
  })
  void aProvidersOwnWayToDropStartsAfreshToo(Orm orm, String setting, String value) {
    UnitBuilder unit = onH2(orm);
    storeAnAdmittedAction(unit);

    deploy(unit.property(setting, value)).open();

    assertThat(database.rowTables()).allMatch(table -> database.count(table) == 0);
  }

  /** Each unit also has a setting that says to drop, and that its provider does not follow. */
  @ParameterizedTest
  @CsvSource({
    "HIBERNATE, hibernate.hbm2ddl.auto, update, eclipselink.ddl-generation, drop-and-create-tables",
    "HIBERNATE, " + GENERATION + ", create, hibernate.hbm2ddl.auto, create",
    "ECLIPSELINK, " + GENERATION + ", create, hibernate.hbm2ddl.auto, create-drop",
    "ECLIPSELINK, eclipselink.ddl-generation, create-tables, " + GENERATION + ", drop-and-create"
  })
  void aLostIntakeTakesNoOtherActionAlong(
      Orm orm, String setting, String value, String ignored, String ignoredValue) {
    UnitBuilder unit = onH2(orm).property(setting, value).property(ignored, ignoredValue);
    storeAnAdmittedAction(unit);
    database.dropTable("outbox_intake");
    deploy(unit);
    // EclipseLink fails to generate a table on H2, so there it only seems to be missing.
    String cause =
        orm == Orm.HIBERNATE
            ? "outbox_action still holds actions"
            : "lacks the table outbox_intake";

    for (SchemaMode mode : SchemaMode.values()) {
      assertRefused(() -> application.open(mode), cause);
    }

    assertThat(database.count("outbox_action")).isOne();
  }

  @Test
  void aLostIntakeIsReplacedIfNoActionRemains() {
    UnitBuilder unit = onH2(Orm.HIBERNATE).property("hibernate.hbm2ddl.auto", "update");
    database.applySchema();
    database.dropTable("outbox_intake");

    assertStoresExactly(start(unit));
  }

  private void storeAnAdmittedAction(UnitBuilder unit) {
    JpaStore store = start(unit);
    Jta.run(() -> SampleActions.enqueue(store, "admitted"));
    SampleActions.admitFirst(store);
    undeploy();
  }

  @ParameterizedTest
  @EnumSource
  void aGeneratedTableIsRefusedWhereTheStoreMayNotReplaceIt(Orm orm) {
    deploy(
        onH2(orm)
            .property("hibernate.hbm2ddl.auto", "create")
            .property("eclipselink.ddl-generation", "create-tables"));
    assertRefused(() -> application.open(SchemaMode.VALIDATE), "V1__create_outbox.sql");
  }

  @ParameterizedTest
  @MethodSource(STACKS)
  void updateKeepsTheTablesAndTheirRows(DatabaseStack stack) {
    UnitBuilder unit =
        unit(stack)
            .withAccounts()
            .property("hibernate.hbm2ddl.auto", "update")
            .property("eclipselink.ddl-generation", "create-or-extend-tables");
    JpaStore before = start(unit);
    assertStoresExactly(before);
    List<String> columns = columnTypes();
    undeploy();

    JpaStore after = start(unit);

    assertThat(SampleActions.newKeys(after)).hasSize(5);
    assertThat(columnTypes()).isEqualTo(columns);
  }

  @ParameterizedTest
  @MethodSource("validated")
  void hibernatesValidationAcceptsTheTables(DatabaseServer server) {
    UnitBuilder unit = unit(server).property("hibernate.hbm2ddl.auto", "validate");
    database.applySchema();

    assertStoresExactly(start(unit));
  }

  /** On SQLite, Hibernate's validation rejects every generated 64-bit id. */
  static Stream<DatabaseServer> validated() {
    return DatabaseServer.all().stream().filter(server -> server != DatabaseServer.SQLITE);
  }

  @ParameterizedTest
  @EnumSource(names = {"ALL", "DISABLE_SELECTIVE", "UNSPECIFIED"})
  void actionsStayOutOfEclipseLinksSharedCache(SharedCacheMode mode) {
    JpaStore store = start(onH2(Orm.ECLIPSELINK).cache(mode));

    assertStoresExactly(store);

    Jta.run(() -> SampleActions.outbox(store).enqueue(SampleActions.MAIL, "untimed"));

    List<ActionRow> stored = store.locked(SINK, sink -> sink.newActions(10, Set.of()));
    assertThat(stored)
        .noneMatch(
            action ->
                application.factory.getCache().contains(EnqueuedAction.Untimed.class, action.id()))
        .noneMatch(
            action ->
                application.factory.getCache().contains(EnqueuedAction.Timed.class, action.id()));
  }

  @ParameterizedTest
  @EnumSource
  void unitWideListenersConvertersAndAccessDoNotTouchActions(Orm orm) {
    assertStoresExactly(start(onH2(orm).mappingFiles("units/defaults-orm.xml", MAPPING)));
  }

  /** There Hibernate persists another of the entities. */
  @Test
  void unitWideDefaultsDoNotTouchActionsOnPostgres() {
    JpaStore store =
        start(unit(DatabaseServer.POSTGRESQL).mappingFiles("units/defaults-orm.xml", MAPPING));

    Jta.run(() -> SampleActions.outbox(store).enqueue(SampleActions.MAIL, "key"));

    assertThat(SampleActions.newKeys(store)).containsExactly("key");
  }

  @Test
  void hibernateLogsNoWarningAboutTheMapping() {
    Logger hibernate = Logger.getLogger("org.hibernate.boot");
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    StreamHandler handler = new StreamHandler(log, new SimpleFormatter());
    hibernate.setLevel(Level.WARNING);
    hibernate.addHandler(handler);
    own(() -> hibernate.setLevel(null));
    own(() -> hibernate.removeHandler(handler));

    start(onH2(Orm.HIBERNATE));

    handler.flush();
    assertThat(log.toString(StandardCharsets.UTF_8)).isEmpty();
  }

  @Test
  void aNamingStrategyThatKeepsTheNamesWorks() {
    String snakeCase = "org.hibernate.boot.model.naming.CamelCaseToUnderscoresNamingStrategy";
    assertStoresExactly(
        start(
            onPostgres(Orm.HIBERNATE)
                .property("hibernate.physical_naming_strategy", snakeCase)
                .property("hibernate.globally_quoted_identifiers", "true")));
  }

  @Test
  void aNamingStrategyThatRenamesTheTableIsRefused() {
    UnitBuilder unit =
        onH2(Orm.HIBERNATE)
            .property(
                "hibernate.physical_naming_strategy", UnitWideSettings.TablePrefix.class.getName());
    assertRefused(deploy(unit)::open, "cannot store an action", "naming strategy");
    undeploy();

    assertRefused(
        deploy(unit.property(GENERATION, "create"))::open, "another table", "naming strategy");
  }

  @ParameterizedTest
  @EnumSource
  void aDefaultSchemaWorksOnceItIsTheDataSourcesToo(Orm orm) {
    UnitBuilder unit = onPostgres(orm).mappingFiles("units/schema-orm.xml", MAPPING);
    database.execute("create schema shop");
    assertRefused(deploy(unit)::open, "default schema", "currentSchema");
    undeploy();

    JpaStore store =
        start(
            new UnitBuilder(database.with("&currentSchema=shop"), orm)
                .mappingFiles("units/schema-orm.xml", MAPPING));

    assertStoresExactly(store);
    assertThat(database.count("shop.outbox_intake")).isEqualTo(5);
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "SQLITE"})
  void eclipseLinkWithoutGeneratedKeysIsToldTheProperty(DatabaseServer server) {
    UnitBuilder unit =
        unit(new DatabaseStack(server, Orm.ECLIPSELINK))
            .property(
                "eclipselink.target-database-properties", "supportsReturnGeneratedKeys=false");
    assertRefused(deploy(unit)::open, "supportsReturnGeneratedKeys=true");
    undeploy();

    // A generated table of ids would hand them out in blocks, and so out of order.
    assertRefused(
        deploy(unit.property(GENERATION, "drop-and-create"))::open,
        "supportsReturnGeneratedKeys=true");
  }

  @Test
  void readUncommittedIsRefused() {
    deploy(onH2(Orm.HIBERNATE).isolation(TransactionIsolation.READ_UNCOMMITTED));
    assertRefused(application::open, "uncommitted", "READ COMMITTED");
  }

  private UnitBuilder onH2(Orm orm) {
    return unit(new DatabaseStack(DatabaseServer.H2, orm));
  }

  private UnitBuilder onPostgres(Orm orm) {
    return unit(new DatabaseStack(DatabaseServer.POSTGRESQL, orm));
  }

  private List<String> columnTypes() {
    List<String> types = new ArrayList<>();
    database.jdbc(
        jdbc ->
            jdbc.call(
                connection -> {
                  try (Statement statement = connection.createStatement();
                      ResultSet rows = statement.executeQuery("select * from outbox_intake")) {
                    ResultSetMetaData columns = rows.getMetaData();
                    for (int i = 1; i <= columns.getColumnCount(); i++) {
                      types.add(
                          columns.getColumnName(i)
                              + " "
                              + columns.getColumnTypeName(i)
                              + " "
                              + columns.getPrecision(i));
                    }
                    return types;
                  }
                }));
    return types;
  }
}
