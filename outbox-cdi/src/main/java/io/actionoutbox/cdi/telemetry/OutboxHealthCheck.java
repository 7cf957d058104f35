package io.actionoutbox.cdi.telemetry;

import io.actionoutbox.ops.SinkStatus;
import jakarta.enterprise.inject.spi.AfterBeanDiscovery;
import java.util.List;
import java.util.function.Supplier;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Readiness;

/**
 * Always up: all nodes share the receivers and the database, so taking one out of service mends
 * nothing. Anyone may read it, so it holds only numbers and a flag.
 */
final class OutboxHealthCheck implements HealthCheck {
  private final Supplier<Figures.Reading> figures;

  OutboxHealthCheck(Supplier<Figures.Reading> figures) {
    this.figures = figures;
  }

  static void register(AfterBeanDiscovery beans, Supplier<Figures.Reading> figures) {
    beans
        .<HealthCheck>addBean()
        .beanClass(OutboxHealthCheck.class)
        .types(HealthCheck.class, Object.class)
        .qualifiers(Readiness.Literal.INSTANCE)
        .createWith(context -> new OutboxHealthCheck(figures));
  }

  @Override
  public HealthCheckResponse call() {
    Figures.Reading reading = figures.get();
    HealthCheckResponseBuilder response =
        HealthCheckResponse.named("action-outbox").up().withData("outage", reading.outage());
    reading.sinks().ifPresent(sinks -> addTotals(response, sinks));
    return response.build();
  }

  private static void addTotals(HealthCheckResponseBuilder response, List<SinkStatus> sinks) {
    response
        .withData("backlog", sinks.stream().mapToLong(SinkStatus::backlog).sum())
        .withData("deadLetters", sinks.stream().mapToLong(SinkStatus::deadLetters).sum())
        .withData(
            "oldestDueSeconds",
            sinks.stream().mapToLong(sink -> sink.oldestDueAge().toSeconds()).max().orElse(0));
  }
}
