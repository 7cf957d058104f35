package io.actionoutbox.it.setups;

import io.actionoutbox.OutboxStorage;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

/** Gives the outbox another unit than the business data has. */
@Dependent
public class SecondUnit {
  @Produces
  @OutboxStorage
  @PersistenceContext(unitName = "second")
  EntityManager entityManager;
}
