package io.actionoutbox.it.cdi;

import io.actionoutbox.ActionHandler;
import io.actionoutbox.Delivery;
import io.actionoutbox.Handles;
import io.actionoutbox.Outcome;
import jakarta.ejb.Stateless;

@Stateless
@Handles("stateless")
public class StatelessHandler implements ActionHandler<Note> {
  @Override
  public Outcome deliver(Delivery<Note> delivery) {
    return Kinds.note("stateless");
  }
}
