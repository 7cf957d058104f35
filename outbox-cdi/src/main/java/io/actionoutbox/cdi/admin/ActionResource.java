package io.actionoutbox.cdi.admin;

import io.actionoutbox.OutboxAdmin;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Response;
import org.jspecify.annotations.Nullable;

/** {@code actions}: finding one in any state, and hurrying or cancelling one that waits. */
public final class ActionResource {
  private final OutboxAdmin admin;
  private final Audit audit;

  ActionResource(OutboxAdmin admin, Audit audit) {
    this.admin = admin;
    this.audit = audit;
  }

  /** A page of those with a key, or from a source row. */
  @GET
  public Response find(
      @QueryParam("key") @Nullable String key,
      @QueryParam("source") @Nullable String source,
      @QueryParam("sink") @Nullable String sink,
      @BeanParam PageParams page) {
    if (key != null && source == null) {
      return Views.page(admin.findByKey(sink, key, page.page()), Views::action);
    }
    if (source != null && key == null) {
      return Views.page(admin.findBySource(sink, source, page.page()), Views::action);
    }
    throw Problem.badRequest("Give either the parameter 'key' or the parameter 'source'");
  }

  /** One, with its payload and failures. */
  @GET
  @Path("{id}")
  public Response detail(@PathParam("id") String id) {
    long action = Input.id(id);
    return Views.detail(admin.action(action).orElseThrow(() -> Problem.noAction(action))).ok();
  }

  /** Ends its wait. */
  @POST
  @Path("{id}/retry")
  public Response retry(@PathParam("id") String id) {
    return audit.change("ended the wait of", id, admin::retryNow);
  }

  /** Removes it, unless it is in flight or settled. */
  @POST
  @Path("{id}/cancel")
  public Response cancel(@PathParam("id") String id) {
    return audit.change("cancelled", id, admin::cancel);
  }
}
