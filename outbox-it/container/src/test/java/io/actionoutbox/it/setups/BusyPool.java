package io.actionoutbox.it.setups;

import static io.actionoutbox.it.harness.Patience.await;

import jakarta.annotation.Resource;
import jakarta.annotation.security.PermitAll;
import jakarta.ejb.Asynchronous;
import jakarta.ejb.Lock;
import jakarta.ejb.LockType;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Singleton;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps every thread that WildFly has for EJB timers until a file appears. */
@Singleton
@Lock(LockType.READ)
@PermitAll
public class BusyPool {
  static final int THREADS = 10;
  static final String TAKEN = "[thread taken]";
  static final String RELEASE_FILE = "busy.pool.release.file";

  @Resource SessionContext context;

  public void fill(@Observes Startup event) {
    for (int thread = 0; thread < THREADS; thread++) {
      context.getBusinessObject(BusyPool.class).takeAThread();
    }
  }

  @Asynchronous
  public void takeAThread() {
    System.out.println(TAKEN);
    await().pollInSameThread().until(() -> Files.exists(Path.of(System.getProperty(RELEASE_FILE))));
  }
}
