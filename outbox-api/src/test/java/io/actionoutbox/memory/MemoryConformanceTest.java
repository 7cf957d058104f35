package io.actionoutbox.memory;

import io.actionoutbox.conformance.ConformanceSuite;
import io.actionoutbox.conformance.StoreFixture;

class MemoryConformanceTest extends ConformanceSuite {
  @Override
  protected StoreFixture fixture() {
    return new MemoryFixture();
  }
}
