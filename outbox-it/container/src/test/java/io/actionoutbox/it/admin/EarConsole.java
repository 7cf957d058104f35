package io.actionoutbox.it.admin;

import io.actionoutbox.cdi.admin.AdminServlet;
import io.actionoutbox.cdi.admin.ConsoleEntrance;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.annotation.WebServlet;

/** What a WAR in an EAR adds to serve the resource and the console. */
public final class EarConsole {
  private EarConsole() {}

  @WebServlet({"/outbox/api/*", "/outbox/console/*"})
  public static class OutboxServlet extends AdminServlet {}

  @WebFilter("/outbox/*")
  public static class OutboxEntrance extends ConsoleEntrance {}
}
