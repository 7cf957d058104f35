package io.actionoutbox.cdi.admin;

import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;

/** Answers what is thrown inside the resource's runtime. */
final class ProblemMapper implements ExceptionMapper<Throwable> {
  @Override
  public Response toResponse(Throwable thrown) {
    if (thrown instanceof WebApplicationException routing) {
      return answer(Response.fromResponse(routing.getResponse()), ofRouting(routing.getResponse()));
    }
    Problem problem = Problem.of(thrown);
    return answer(Response.status(problem.status()), problem);
  }

  private static Response answer(Response.ResponseBuilder response, Problem problem) {
    return response.type(Problem.TYPE).entity(problem.body()).build();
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
}
