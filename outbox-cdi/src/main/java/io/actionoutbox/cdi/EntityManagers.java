package io.actionoutbox.cdi;

import io.actionoutbox.OutboxStorage;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.persistence.EntityManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives the store the application's {@code EntityManager}, whatever the scope of its producer. */
final class EntityManagers implements Supplier<EntityManager> {
  private final FoundBean producer;
  private final BeanManager beans;
  private final TransactionSynchronizationRegistry registry;
  private volatile @Nullable EntityManager whileOpening;

  EntityManagers(
      FoundBean producer, BeanManager beans, TransactionSynchronizationRegistry registry) {
    this.producer = producer;
    this.beans = beans;
    this.registry = registry;
  }

  /** The one producer that the outbox is meant to use. */
  static Optional<FoundBean> choose(BeanCatalog catalog, BeanManager beans, Mistakes mistakes) {
    List<FoundBean> marked =
        catalog.entityManagers().stream().filter(EntityManagers::isMarked).toList();
    List<FoundBean> left =
        marked.isEmpty()
            ? preferringAlternativesPerUnit(catalog.entityManagers(), beans)
            : FoundBean.preferringAlternatives(marked, beans);
    if (left.size() == 1) {
      return Optional.of(left.get(0));
    }
    mistakes.add(
        left.isEmpty()
            ? "No bean produces an EntityManager. Add the field '@Produces @PersistenceContext"
                + " EntityManager em;' to an @ApplicationScoped class."
            : ("The EntityManager is ambiguous: there are %s. Put @OutboxStorage on exactly one of"
                    + " them, beside @Default if it is injected without a qualifier.")
                .formatted(FoundBean.names(left)));
    return Optional.empty();
  }

  private static boolean isMarked(FoundBean found) {
    return found.bean().getQualifiers().stream().anyMatch(OutboxStorage.class::isInstance);
  }

  /** An alternative replaces only the producers with its own qualifiers. */
  private static List<FoundBean> preferringAlternativesPerUnit(
      List<FoundBean> all, BeanManager beans) {
    return all.stream()
        .collect(Collectors.groupingBy(found -> found.bean().getQualifiers()))
        .values()
        .stream()
        .flatMap(rivals -> FoundBean.preferringAlternatives(rivals, beans).stream())
        .toList();
  }

  /** Lends an instance to work that starts outside any transaction. */
  <R> R whileOpening(Function<Supplier<EntityManager>, R> open) {
    try (Borrowed<EntityManager> borrowed = Borrowed.from(producer, EntityManager.class, beans)) {
      whileOpening = borrowed.instance();
      return open.apply(this);
    } finally {
      whileOpening = null;
    }
  }

  /** One instance per transaction. If it was created for the outbox, it ends with that. */
  @Override
  public EntityManager get() {
    EntityManager opening = whileOpening;
    if (opening != null) {
      return opening;
    }
    if (registry.getResource(this) instanceof EntityManager known) {
      return known;
    }
    Borrowed<EntityManager> borrowed = Borrowed.from(producer, EntityManager.class, beans);
    JtaTransactions.afterCompletion(registry, status -> borrowed.close());
    registry.putResource(this, borrowed.instance());
    return borrowed.instance();
  }
}
