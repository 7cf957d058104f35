package io.actionoutbox.cdi.discovery;

import io.actionoutbox.jpa.transaction.AfterCompletion;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.persistence.EntityManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives the store the application's {@code EntityManager}, whatever the scope of its producer. */
public final class EntityManagerSupplier implements Supplier<EntityManager> {
  private final DiscoveredBean producer;
  private final BeanManager beans;
  private final TransactionSynchronizationRegistry registry;
  private volatile @Nullable List<BeanHandle<EntityManager>> whileOpening;

  public EntityManagerSupplier(
      DiscoveredBean producer, BeanManager beans, TransactionSynchronizationRegistry registry) {
    this.producer = producer;
    this.beans = beans;
    this.registry = registry;
  }

  /**
   * Runs the opening of the store, which has no transaction to tie instances to. Those that it
   * obtains are closed when it returns. The store gets a supplier and not an instance, so that it
   * can try again if the producer fails because the thread has no tenant.
   */
  public <R> R whileOpening(Function<Supplier<EntityManager>, R> open) {
    List<BeanHandle<EntityManager>> handles = new ArrayList<>();
    whileOpening = handles;
    try {
      return open.apply(this);
    } finally {
      whileOpening = null;
      handles.forEach(BeanHandle::close);
    }
  }

  /**
   * The instance for the current transaction. One created for the outbox is closed when that ends.
   */
  @Override
  public EntityManager get() {
    List<BeanHandle<EntityManager>> handles = whileOpening;
    if (handles != null) {
      BeanHandle<EntityManager> handle = BeanHandle.obtain(producer, EntityManager.class, beans);
      handles.add(handle);
      return handle.instance();
    }
    if (registry.getResource(this) instanceof EntityManager known) {
      return known;
    }
    if (!producer.isDependent() && BeanHandle.isInScope(producer.bean(), beans)) {
      return inScope(producer.bean());
    }
    BeanHandle<EntityManager> handle = BeanHandle.obtain(producer, EntityManager.class, beans);
    AfterCompletion.register(registry, status -> handle.close());
    registry.putResource(this, handle.instance());
    return handle.instance();
  }

  /**
   * The instance behind the bean's client proxy. The proxy answers {@code getDelegate()} with
   * itself, which would hide Hibernate's session from the store.
   */
  private <B> EntityManager inScope(Bean<B> bean) {
    return (EntityManager)
        beans.getContext(bean.getScope()).get(bean, beans.createCreationalContext(bean));
  }
}
