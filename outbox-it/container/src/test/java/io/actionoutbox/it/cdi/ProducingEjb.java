package io.actionoutbox.it.cdi;

import io.actionoutbox.ActionSink;
import jakarta.ejb.Stateless;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Named;

@Stateless
public class ProducingEjb {
  @Produces
  @Named
  public ActionSink<Note> fromEjb() {
    return Kinds.sink("replaced");
  }
}
