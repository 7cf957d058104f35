package io.actionoutbox.cdi.admin;

import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;

/** A response that keeps the server's error page or redirect back, for a problem to replace. */
final class Unanswered extends HttpServletResponseWrapper {
  private boolean refused;

  Unanswered(HttpServletResponse response) {
    super(response);
  }

  boolean isRefused() {
    return refused;
  }

  @Override
  public void sendError(int status) {
    refused = true;
    setStatus(status);
  }

  @Override
  public void sendError(int status, String message) {
    sendError(status);
  }

  @Override
  public void sendRedirect(String location) {
    sendError(SC_UNAUTHORIZED);
  }
}
