package io.actionoutbox.cdi;

import io.actionoutbox.ActionHandler;
import io.actionoutbox.Delivery;
import io.actionoutbox.Outcome;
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

  <T> Outcome deliver(Delivery<T> delivery) throws Exception {
    if (isProducedOnce()) {
      return call(product(), delivery);
    }
    try (Borrowed<?> handler = borrow()) {
      return call(handler, delivery);
    }
  }

  @SuppressWarnings("unchecked") // The payload types were compared at deployment.
  private static <T> Outcome call(Borrowed<?> handler, Delivery<T> delivery) throws Exception {
    return ((ActionHandler<T>) handler.instance()).deliver(delivery);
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
    return Borrowed.from(found, ActionHandler.class, beans);
  }

  @Override
  public synchronized void close() {
    if (product != null) {
      product.close();
      product = null;
    }
  }
}
