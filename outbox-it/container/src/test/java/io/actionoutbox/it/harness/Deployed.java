package io.actionoutbox.it.harness;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import org.jboss.arquillian.container.spi.client.container.DeploymentException;
import org.jboss.shrinkwrap.api.Archive;

/** A deployment that a client-side test builds as it goes, and ends by closing it. */
public final class Deployed implements AutoCloseable {
  private final Archive<?> archive;

  public Deployed(Archive<?> archive) throws DeploymentException {
    this.archive = archive;
    ServerContainer.current().deploy(archive);
  }

  /** The errors with which the server refuses the archive. Fails if it takes it. */
  public static String refusalOf(Archive<?> archive) {
    DeploymentException refusal =
        catchThrowableOfType(DeploymentException.class, () -> new Deployed(archive).close());
    if (refusal == null) {
      throw new AssertionError(archive.getName() + " was deployed");
    }
    return refusal.getMessage();
  }

  @Override
  public void close() throws DeploymentException {
    ServerContainer.current().undeploy(archive);
  }
}
