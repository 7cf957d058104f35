package io.actionoutbox.it.harness;

import jakarta.annotation.PostConstruct;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;

/** Makes a server refuse its application. */
@Singleton
@Startup
public class FailsToStart {
  @PostConstruct
  void start() {
    throw new IllegalStateException("not today");
  }
}
