package io.actionoutbox.it.setups;

import io.actionoutbox.it.harness.Database;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.junit.jupiter.api.BeforeEach;

/** A client-side test that deploys for itself, and may prepare the databases first. */
@ArquillianTest
abstract class SetUpCase {
  @BeforeEach
  void emptyTheDatabases() {
    Database.cleanAll();
  }
}
