package io.actionoutbox.it.cdi;

import io.actionoutbox.Delivery;
import io.actionoutbox.Handles;
import io.actionoutbox.Outcome;
import jakarta.ejb.LocalBean;
import jakarta.ejb.Singleton;

@Singleton
@LocalBean
@Handles("singleton")
public class SingletonHandler implements Kinds.NoteHandler {
  @Override
  public Outcome deliver(Delivery<Note> delivery) {
    return Kinds.note("singleton");
  }
}
