package io.actionoutbox.shop;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

/** The shop and the outbox write through the same entity manager, so they commit together. */
@ApplicationScoped
public class Storage {
  @Produces @PersistenceContext EntityManager entityManager;
}
