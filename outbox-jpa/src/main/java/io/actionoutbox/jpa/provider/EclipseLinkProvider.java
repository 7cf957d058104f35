package io.actionoutbox.jpa.provider;

import static io.actionoutbox.jpa.provider.ProviderReflection.call;

import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.SynchronizationType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * EclipseLink. Its entity manager unwraps to a connection only in a transaction. Outside one, the
 * connection comes from the session's {@code DatasourceLogin}.
 */
public record EclipseLinkProvider(EntityManagerFactory factory) implements JpaProvider {
  /** {@code ClassDescriptor.ISOLATE_CACHE_ALWAYS}. */
  private static final int ISOLATE_CACHE_ALWAYS = 4;

  /** {@code UnitOfWorkImpl.Birth}, which lasts until the commit begins. */
  private static final int BIRTH = 0;

  private static final List<String> CALL_THE_APPLICATION =
      List.of("org.eclipse.persistence.descriptors.", "org.eclipse.persistence.internal.sessions.");

  /** Keeps the entity out of the shared cache, also where the unit's cache mode is ALL. */
  static void bypassSharedCache(EntityManager entityManager, Class<?> entity) {
    Object session = call(entityManager.getDelegate(), "getDatabaseSession");
    String name = entityManager.getMetamodel().entity(entity).getName();
    call(
        call(session, "getDescriptorForAlias", name),
        "setUnitOfWorkCacheIsolationLevel",
        ISOLATE_CACHE_ALWAYS);
  }

  @Override
  public EntityManager open() {
    return factory.createEntityManager();
  }

  /**
   * Without a unit of work, an entity manager joins by an ordinary synchronization, which Narayana
   * refuses once it calls the interposed ones.
   */
  @Override
  public EntityManager openJoined() {
    EntityManager entityManager = factory.createEntityManager(SynchronizationType.UNSYNCHRONIZED);
    unitOfWork(entityManager);
    entityManager.joinTransaction();
    return entityManager;
  }

  /** Once its commit has begun, a flush inserts a unit of work's new entities a second time. */
  @Override
  public boolean acceptsWork(EntityManager entityManager) {
    return entityManager.isOpen() && call(unitOfWork(entityManager), "getLifecycle").equals(BIRTH);
  }

  private static Object unitOfWork(EntityManager entityManager) {
    return call(entityManager.getDelegate(), "getUnitOfWork");
  }

  @Override
  public boolean sharesCallersContext() {
    return false;
  }

  /**
   * One flush inserts its entities in no particular order, and only clearing frees what it has
   * recorded of them.
   */
  @Override
  public void insertNow(EntityManager entityManager, Object entity) {
    entityManager.persist(entity);
    entityManager.flush();
    entityManager.clear();
  }

  @Override
  public boolean returnsGeneratedColumns() {
    return false;
  }

  @Override
  public boolean isInCallback() {
    return CallStack.includes(CALL_THE_APPLICATION);
  }

  @Override
  public boolean isUnloadedCollection(Object value) {
    return value.getClass().getName().startsWith("org.eclipse.persistence.indirection.Indirect")
        && !(Boolean) call(value, "isInstantiated");
  }

  @Override
  public boolean hasTenants() {
    return false;
  }

  /** EclipseLink's own setting wins over the standard one. */
  @Override
  public boolean dropsTablesAtStart() {
    Map<String, Object> unit = factory.getProperties();
    Object action =
        unit.getOrDefault(
            "eclipselink.ddl-generation",
            unit.get("jakarta.persistence.schema-generation.database.action"));
    return String.valueOf(action).startsWith("drop");
  }

  @Override
  public <R> R inTransaction(EntityManager entityManager, Function<Connection, R> work) {
    return work.apply(entityManager.unwrap(Connection.class));
  }

  @Override
  public <R> R outsideTransaction(EntityManager entityManager, Function<Connection, R> work) {
    Object session = call(entityManager.getDelegate(), "getDatabaseSession");
    Object login = call(session, "getDatasourceLogin");
    try (Connection connection = (Connection) call(login, "connectToDatasource", null, session)) {
      return work.apply(connection);
    } catch (SQLException e) {
      throw new PersistenceException(e);
    }
  }
}
