package io.actionoutbox.cdi.admin;

import io.actionoutbox.ops.PageRequest;
import jakarta.ws.rs.QueryParam;
import org.jspecify.annotations.Nullable;

/** The query parameters that select a page of a list, or a batch of a bulk change. */
public final class PageParams {
  private static final int PAGE = 50;

  @QueryParam("limit")
  @Nullable String limit;

  @QueryParam("cursor")
  @Nullable String cursor;

  /** For the server. */
  public PageParams() {}

  PageRequest page() {
    return new PageRequest(cursor, Input.limit(limit, PAGE));
  }

  PageRequest batch() {
    return new PageRequest(cursor, Input.limit(limit, Input.LARGEST_LIMIT));
  }
}
