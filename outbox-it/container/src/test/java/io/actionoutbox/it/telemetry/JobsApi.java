package io.actionoutbox.it.telemetry;

import io.actionoutbox.OutboxAdmin;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Application;
import java.util.List;

/** The application's own endpoints, which the servers trace. */
@Path("jobs")
@ApplicationScoped
public class JobsApi {
  @ApplicationPath("api")
  public static class Root extends Application {}

  @Inject Jobs jobs;
  @Inject OutboxAdmin admin;

  @POST
  public void enqueue(String keys) {
    jobs.enqueue(List.of(keys.split(",")));
  }

  @POST
  @Path("pause")
  public void pause() {
    admin.pause("jobs");
  }
}
