package io.actionoutbox.cdi;

import io.actionoutbox.ActionHandler;
import io.actionoutbox.BatchHandler;
import jakarta.enterprise.inject.spi.BeanManager;
import org.jspecify.annotations.Nullable;

/**
 * Calls a {@code @Handles} bean. A dependent class lives for one call, so it need not be
 * thread-safe. A dependent producer runs once, because what it builds, such as an HTTP client, is
 * meant to be kept.
 */
final class HandlerBean implements AutoCloseable {
  private final FoundBean found;
  private final BeanManager beans;
  private @Nullable Borrowed<?> product;

  HandlerBean(FoundBean found, BeanManager beans) {
    this.found = found;
    this.beans = beans;
  }

  FoundBean found() {
    return found;
  }

  /** Runs the producer now, if it runs only once, so that its failure stops the deployment. */
  void prepare() {
    if (isProducedOnce()) {
      product();
    }
  }

  boolean takesBatches() {
    return found.typeFor(BatchHandler.class).isPresent();
  }

  @SuppressWarnings("unchecked") // The payload types were compared at deployment.
  <T> ActionHandler<T> asHandler() {
    if (takesBatches()) {
      return (BatchHandler<T>) batch -> use(bean -> ((BatchHandler<T>) bean).deliverAll(batch));
    }
    return delivery -> use(bean -> ((ActionHandler<T>) bean).deliver(delivery));
  }

  private interface Use<R> {
    R of(Object bean) throws Exception;
  }

  private <R> R use(Use<R> use) throws Exception {
    if (isProducedOnce()) {
      return use.of(product().instance());
    }
    try (Borrowed<?> handler = borrow()) {
      return use.of(handler.instance());
    }
  }

  private boolean isProducedOnce() {
    return found.isProducer() && found.isDependent();
  }

  private synchronized Borrowed<?> product() {
    if (product == null) {
      product = borrow();
    }
    return product;
  }

  private Borrowed<?> borrow() {
    return takesBatches()
        ? Borrowed.from(found, BatchHandler.class, beans)
        : Borrowed.from(found, ActionHandler.class, beans);
  }

  @Override
  public synchronized void close() {
    if (product != null) {
      product.close();
      product = null;
    }
  }
}
