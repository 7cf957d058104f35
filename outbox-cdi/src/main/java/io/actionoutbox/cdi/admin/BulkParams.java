package io.actionoutbox.cdi.admin;

import io.actionoutbox.ops.DeadLetterFilter;
import jakarta.ws.rs.QueryParam;
import org.jspecify.annotations.Nullable;

/** The query parameters that guard a bulk change. */
public final class BulkParams {
  @QueryParam("all")
  @Nullable String all;

  @QueryParam("dryRun")
  @Nullable String dryRun;

  /** For the server. */
  public BulkParams() {}

  DeadLetterFilter confirmed(FilterParams params) {
    DeadLetterFilter filter = params.filter(Input.flag("all", all));
    if (filter.equals(DeadLetterFilter.where())) {
      throw Problem.badRequest(
          "The filter is empty: give a condition, or all=true for every dead letter");
    }
    return filter;
  }

  boolean isDryRun() {
    return Input.flag("dryRun", dryRun);
  }
}
