package io.actionoutbox.it.harness;

import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

/** The producer that most applications have. */
@Dependent
public class EntityManagerProducer {
  @Produces
  @PersistenceContext(unitName = Unit.MAIN)
  EntityManager entityManager;
}
