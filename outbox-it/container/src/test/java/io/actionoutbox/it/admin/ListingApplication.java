package io.actionoutbox.it.admin;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;
import java.util.Set;

/** Takes the whole context root, and only some of the {@link Shop}. */
@ApplicationPath("/")
public class ListingApplication extends Application {
  @Override
  public Set<Class<?>> getClasses() {
    return Set.of(Shop.Orders.class, Shop.Drafts.class, Shop.Apology.class);
  }
}
