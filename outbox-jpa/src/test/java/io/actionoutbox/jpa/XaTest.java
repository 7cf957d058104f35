package io.actionoutbox.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An XA transaction forbids DDL and some settings that a local one allows. */
class XaTest extends DatabaseTest {

  @ParameterizedTest
  @MethodSource(CONCURRENT_STACKS)
  void anXaDataSourceMigratesEnqueuesAndLocks(Stack stack) {
    JpaStore store = start(unit(stack).xa());
    assertStoresExactly(store);

    store.locked(
        SINK,
        sink -> {
          sink.updateActions(sink.newActions(4).stream().map(Actions::queued).toList());
          return true;
        });

    assertThat(Actions.newKeys(store)).hasSize(1);
  }
}
