package io.actionoutbox.it.shop;

import io.actionoutbox.ActionHandler;
import io.actionoutbox.ActionSink;
import io.actionoutbox.Handles;
import io.actionoutbox.JsonbCodec;
import io.actionoutbox.Outbox;
import io.actionoutbox.handlers.WebhookHandler;
import jakarta.annotation.PostConstruct;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** An application that calls one webhook when it starts. */
@Singleton
@Startup
public class Greeting {
  @Inject Outbox outbox;

  @Produces
  static ActionSink<String> sink() {
    return ActionSink.named("greeting", JsonbCodec.of(String.class))
        .handler("greet", 1)
        .idempotencyKey(text -> text)
        .build();
  }

  @Produces
  @Handles("greet")
  static ActionHandler<String> handler(@ConfigProperty(name = "greeting.url") String url) {
    return WebhookHandler.<String>to(url).unsigned().build();
  }

  @PostConstruct
  void greet() {
    outbox.enqueue(sink(), "hello");
  }
}
