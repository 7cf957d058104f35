package io.actionoutbox.it.servers;

/** The server did not start an application. The message holds the errors that it logged. */
public final class DeploymentRefusedException extends RuntimeException {
  DeploymentRefusedException(String archiveName, ServerLog log) {
    super(archiveName + " was refused:\n" + String.join("", log.errors()));
  }
}
