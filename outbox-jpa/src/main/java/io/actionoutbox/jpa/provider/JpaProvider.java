package io.actionoutbox.jpa.provider;

import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import java.util.function.Function;

/** What the store needs of a persistence provider beyond Jakarta Persistence 3.1. */
public interface JpaProvider {
  EntityManagerFactory factory();

  /** A new entity manager for the store's own use, which needs nothing of the current thread. */
  EntityManager open();

  /** As {@link #open}, joined to the thread's transaction, whose commit may have begun. */
  EntityManager openJoined();

  /** Whether the entity manager is open, and what it flushes now is written once. */
  boolean acceptsWork(EntityManager entityManager);

  /** Whether enqueue may read and insert through the application's entity manager. */
  boolean sharesCallersContext();

  /** Writes the entity's row, and lets go of the entity. */
  void insertNow(EntityManager entityManager, Object entity);

  /** Whether an insert can return a generated column beside the id, with no further query. */
  boolean returnsGeneratedColumns();

  /** Whether this thread is in an entity callback, a listener or a flush. */
  boolean isInCallback();

  /** Whether the value is a lazy collection or map that has not been loaded. */
  boolean isUnloadedCollection(Object value);

  /** Whether an entity manager takes the thread's tenant when it opens, and keeps it. */
  boolean hasTenants();

  /** Whether the unit's schema generation is set to drop the mapped tables at each start. */
  boolean dropsTablesAtStart();

  /** Lends the connection of the JTA transaction that the entity manager has joined. */
  <R> R inTransaction(EntityManager entityManager, Function<Connection, R> work);

  /** Lends a connection while the thread has no transaction. */
  <R> R outsideTransaction(EntityManager entityManager, Function<Connection, R> work);
}
