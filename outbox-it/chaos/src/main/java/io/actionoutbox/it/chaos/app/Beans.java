package io.actionoutbox.it.chaos.app;

import io.actionoutbox.ActionSink;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import org.eclipse.microprofile.config.ConfigProvider;

@ApplicationScoped
public class Beans {
  static final String NODE = setting("chaos.node");
  static final int VERSION = Integer.parseInt(setting("chaos.version"));

  @Produces @PersistenceContext EntityManager entityManager;

  static String setting(String key) {
    return ConfigProvider.getConfig().getValue(key, String.class);
  }

  @Produces
  ActionSink<Job> orders() {
    return Sinks.relayed(Sinks.ORDERS, VERSION);
  }

  @Produces
  ActionSink<Job> recomputes() {
    return Sinks.relayed(Sinks.RECOMPUTES, VERSION);
  }

  @Produces
  ActionSink<Job> syncs() {
    return Sinks.relayed(Sinks.SYNCS, VERSION);
  }

  @Produces
  ActionSink<Job> capped() {
    return Sinks.relayed(Sinks.CAPPED, VERSION);
  }

  @Produces
  ActionSink<Job> metered() {
    return Sinks.relayed(Sinks.METERED, VERSION);
  }

  @Produces
  ActionSink<Job> counted() {
    return Sinks.relayed(Sinks.COUNTED, VERSION);
  }

  @Produces
  ActionSink<Job> own() {
    return Sinks.relayed(Sinks.own(NODE), VERSION);
  }

  @Produces
  ActionSink<String> backlog() {
    return Backlog.SINK;
  }
}
