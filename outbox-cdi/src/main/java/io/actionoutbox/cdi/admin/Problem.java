package io.actionoutbox.cdi.admin;

import io.actionoutbox.OutboxUnavailableException;
import io.actionoutbox.ops.ChangeResult;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.io.IOException;
import java.lang.System.Logger.Level;

/** A refusal or a failure, answered as {@code application/problem+json}. */
final class Problem extends RuntimeException {
  private static final String TYPE = "application/problem+json";

  private final int status;
  private final String code;

  /**
   * @param code tells a program what the status alone does not
   */
  Problem(int status, String code, String detail) {
    super(detail, null, false, false);
    this.status = status;
    this.code = code;
  }

  Problem(int status, String detail) {
    this(status, Views.code(Response.Status.fromStatusCode(status)), detail);
  }

  static Problem badRequest(String detail) {
    return new Problem(400, detail);
  }

  static Problem noAction(long id) {
    return new Problem(404, "No action has the id " + id);
  }

  static void unlessDone(long id, ChangeResult result) {
    String why =
        switch (result) {
          case DONE -> "";
          case NOT_FOUND -> throw noAction(id);
          case NOT_DEAD -> "is no dead letter; someone may have replayed it already";
          case SETTLED -> "is delivered or dead-lettered already";
          case IN_FLIGHT -> "is already in flight";
          case KEY_IN_USE ->
              "shares its key with an action that waits or runs; replay it after that, or discard it";
        };
    if (result != ChangeResult.DONE) {
      throw new Problem(409, Views.code(result), "Action " + id + " " + why);
    }
  }

  static Problem of(Throwable thrown) {
    String message = String.valueOf(thrown.getMessage());
    if (thrown instanceof Problem problem) {
      return problem;
    } else if (thrown instanceof WebApplicationException routing) {
      return ofRouting(routing.getResponse());
    } else if (thrown instanceof OutboxUnavailableException) {
      return new Problem(503, message);
    } else if (thrown instanceof IllegalArgumentException) {
      return badRequest(message);
    } else if (thrown instanceof IllegalStateException) {
      return new Problem(409, message);
    }
    Audit.LOG.log(Level.ERROR, "An operator's request failed", thrown);
    return new Problem(500, "The request failed; the server's log says why");
  }

  private static Problem ofRouting(Response refusal) {
    return new Problem(
        refusal.getStatus(),
        switch (refusal.getStatus()) {
          case 404 -> "There is no such route; openapi.json lists them";
          case 405 -> "This route takes only " + refusal.getHeaderString("Allow");
          default -> "The request is malformed";
        });
  }

  void send(HttpServletResponse response) throws IOException {
    byte[] body = body();
    response.resetBuffer();
    response.setStatus(status);
    response.setContentType(TYPE);
    response.setContentLength(body.length);
    response.getOutputStream().write(body);
  }

  private byte[] body() {
    return new Members()
        .with("title", Response.Status.fromStatusCode(status).getReasonPhrase())
        .with("status", status)
        .with("code", code)
        .with("detail", getMessage())
        .bytes();
  }

  /** Answers what is thrown inside the resource's runtime. */
  static final class Mapper implements ExceptionMapper<Throwable> {
    @Override
    public Response toResponse(Throwable thrown) {
      Problem problem = of(thrown);
      Response.ResponseBuilder response =
          thrown instanceof WebApplicationException routing
              ? Response.fromResponse(routing.getResponse())
              : Response.status(problem.status);
      return response.type(TYPE).entity(problem.body()).build();
    }
  }
}
