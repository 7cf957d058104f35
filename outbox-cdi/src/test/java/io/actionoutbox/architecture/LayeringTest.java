package io.actionoutbox.architecture;

import static io.actionoutbox.architecture.LibraryClasses.LIBRARY;
import static io.actionoutbox.architecture.LibraryClasses.ROOT_PACKAGE;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import io.actionoutbox.ActionSink;
import io.actionoutbox.ops.SinkStatus;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Holds the arrows between the library's packages, as each package-info states them. */
class LayeringTest {
  /**
   * Each package below {@code io.actionoutbox}, which is "api", and those that it may use. A row
   * names only rows above it, so there is no cycle. Every row below "api" may also use "api" and
   * "ops". An indented line continues a row.
   */
  private static final String MAY_USE =
      """
      codec:
      codec.jackson:     codec
      codec.jsonb:       codec
      ops:
      api:               codec codec.jackson codec.jsonb ops
      spi:

      engine.host:
      engine.text:       spi codec
      engine.context:    spi engine.host engine.text
      engine.packing:    spi
      engine.ledger:     spi engine.packing engine.host engine.text
      engine.node:       spi engine.host engine.text engine.ledger
      engine.run:        spi engine.text engine.node
      engine.pass:       spi engine.packing engine.host engine.text engine.ledger engine.node engine.run
      engine.delivery:   spi codec engine.host engine.text engine.context engine.node engine.run
      engine.dispatch:   spi engine.host engine.text engine.ledger engine.node engine.run
                         engine.pass engine.delivery
      engine.enqueue:    spi engine.host engine.text engine.ledger engine.node engine.dispatch
                         engine.context
      engine.admin:      spi engine.packing engine.host engine.text engine.ledger engine.node engine.pass
                         engine.dispatch engine.context
      engine:            spi engine.host engine.text engine.ledger engine.node engine.run
                         engine.pass engine.delivery engine.dispatch engine.enqueue engine.admin
                         engine.context
      memory:            spi engine engine.host engine.context

      jpa.sql:
      jpa.rows:          spi jpa.sql
      jpa.dialect:       spi jpa.sql jpa.rows
      jpa.schema:        jpa.sql jpa.dialect
      jpa.store:         spi jpa.sql jpa.rows jpa.dialect
      jpa.provider:      jpa.sql
      jpa.transaction:   spi jpa.sql jpa.dialect jpa.store jpa.provider
      jpa.enqueue:       spi jpa.sql jpa.rows jpa.dialect jpa.provider jpa.store jpa.transaction
      jpa.startup:       spi jpa.sql jpa.rows jpa.dialect jpa.schema jpa.store jpa.provider
                         jpa.transaction jpa.enqueue
      jpa:               spi jpa.sql jpa.rows jpa.dialect jpa.schema jpa.store jpa.provider
                         jpa.transaction jpa.enqueue jpa.startup

      cdi.config:        engine.host engine.text jpa
      cdi.host:          engine.host jpa jpa.transaction
      cdi.discovery:     jpa.transaction cdi.config cdi.host
      cdi.invocation:    engine.host engine.delivery cdi.host cdi.discovery
      cdi.telemetry:     engine.host engine.text
      cdi:               spi engine engine.host engine.context jpa
                         cdi.config cdi.host cdi.discovery cdi.invocation cdi.telemetry

      cdi.admin.http:    engine.admin
      cdi.admin.input:   cdi.admin.http
      cdi.admin.api:     cdi.config cdi.admin.http cdi.admin.input
      cdi.admin.console: cdi.admin.http
      cdi.admin:         cdi.config cdi.admin.http cdi.admin.api cdi.admin.console

      handlers.support:
      handlers.jms:      engine.delivery handlers.support
      handlers.mail:     handlers.support
      handlers.webhook:  handlers.support
      handlers.kafka:    handlers.support
      handlers:          engine.delivery handlers.support handlers.mail handlers.webhook
                         handlers.kafka handlers.jms
      """;

  private final Map<String, Set<String>> mayUse = parse(MAY_USE);

  @Test
  void theTableHasARowForEachPackageAndNoOther() {
    assertThat(mayUse.keySet())
        .containsExactlyInAnyOrderElementsOf(
            LIBRARY.stream().map(LayeringTest::rowOf).collect(toSet()));
  }

  @Test
  void theTableAllowsNoCycle() {
    Set<String> above = new HashSet<>();
    mayUse.forEach(
        (row, used) -> {
          assertThat(used).as("what %s may use stands above it", row).isSubsetOf(above);
          above.add(row);
        });
  }

  @Test
  void eachPackageUsesOnlyWhatItsRowAllows() {
    List<String> forbidden =
        LIBRARY.stream()
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT_PACKAGE))
            .filter(use -> !isAllowed(use) && !isTheCycleOfThePublicApi(use))
            .map(Dependency::getDescription)
            .sorted()
            .toList();

    assertThat(forbidden).isEmpty();
  }

  private boolean isAllowed(Dependency use) {
    String from = rowOf(use.getOriginClass());
    String to = rowOf(use.getTargetClass());
    return from.equals(to) || mayUse.getOrDefault(from, Set.of()).contains(to);
  }

  /**
   * The one exception, which applications compile against: {@code OutboxAdmin} returns the types of
   * "ops", and {@link SinkStatus#declaration} returns an {@link ActionSink}.
   */
  private static boolean isTheCycleOfThePublicApi(Dependency use) {
    return use.getOriginClass().isEquivalentTo(SinkStatus.class)
        && use.getTargetClass().isEquivalentTo(ActionSink.class);
  }

  private static String rowOf(JavaClass type) {
    String name = type.getPackageName();
    return name.equals(ROOT_PACKAGE) ? "api" : name.substring(ROOT_PACKAGE.length() + 1);
  }

  private static Map<String, Set<String>> parse(String table) {
    Map<String, Set<String>> rows = new LinkedHashMap<>();
    for (String row : table.split("\n(?=\\S)", -1)) {
      List<String> names = List.of(row.strip().split("[:\\s]+"));
      Set<String> used = new HashSet<>(names.subList(1, names.size()));
      if (rows.containsKey("api")) {
        used.addAll(List.of("api", "ops"));
      }
      assertThat(rows.put(names.get(0), used)).as("a second row for %s", names.get(0)).isNull();
    }
    return rows;
  }
}
