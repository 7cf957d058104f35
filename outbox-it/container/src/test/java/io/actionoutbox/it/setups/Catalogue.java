package io.actionoutbox.it.setups;

import jakarta.enterprise.context.RequestScoped;
import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A resource whose output would show another JSON provider, a filter or an exception mapper. */
@Path("items")
@Produces(MediaType.APPLICATION_JSON)
@RequestScoped
public class Catalogue {

  /** Being empty, it takes in every resource and provider that the server finds. */
  @ApplicationPath("api")
  public static class Api extends Application {}

  public static class Item {
    public Instant since = Instant.parse("2020-02-29T12:00:00.5Z");
    public Duration lasts = Duration.ofMinutes(90);
    public Optional<String> note = Optional.of("é📨");
    public String absent;

    @JsonbProperty("renamed")
    public long big = Long.MAX_VALUE;
  }

  @GET
  public Item item(@QueryParam("status") int status) {
    if (status != 0) {
      throw new WebApplicationException(status);
    }
    return new Item();
  }

  @POST
  @Consumes(MediaType.APPLICATION_JSON)
  public Item echo(Item item) {
    return item;
  }
}
