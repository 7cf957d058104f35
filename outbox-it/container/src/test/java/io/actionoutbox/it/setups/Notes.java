package io.actionoutbox.it.setups;

import io.actionoutbox.ActionHandler;
import io.actionoutbox.ActionSink;
import io.actionoutbox.Delivery;
import io.actionoutbox.Handles;
import io.actionoutbox.JsonbCodec;
import io.actionoutbox.Outcome;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** A sink with one lane, and a handler that remembers what it got. */
@ApplicationScoped
@Handles("notes")
public class Notes implements ActionHandler<Notes.Note> {
  static final String SINK_SETTING = "notes.sink";

  /** Its first call is put off, so that the lane has to wait. */
  static final String SLOW = "slow";

  public record Note(String text) {}

  private final List<String> delivered = new CopyOnWriteArrayList<>();
  private final Set<Long> putOff = ConcurrentHashMap.newKeySet();

  @Produces
  static ActionSink<Note> sink(
      @ConfigProperty(name = SINK_SETTING, defaultValue = "notes") String name) {
    return ActionSink.named(name, JsonbCodec.of(Note.class))
        .handler("notes", 1)
        .idempotencyKey(Note::text)
        .partitionBy(note -> "the lane")
        .build();
  }

  @Override
  public Outcome deliver(Delivery<Note> delivery) {
    if (delivery.key().equals(SLOW) && putOff.add(delivery.actionId())) {
      return Outcome.snooze(Duration.ofMillis(50));
    }
    delivered.add(delivery.payload().text());
    return Outcome.delivered();
  }

  public List<String> delivered() {
    return delivered;
  }
}
