package io.actionoutbox.jpa;

import io.actionoutbox.OutboxUnavailableException;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reaches JDBC through a persistence provider. Jakarta Persistence 3.1 has no way to, and the
 * library must load without either provider, hence the reflection.
 */
sealed interface Provider {

  static Provider of(EntityManager entityManager) {
    Object delegate = entityManager.getDelegate();
    for (Method method : delegate.getClass().getMethods()) {
      if (method.getName().equals("doReturningWork")) {
        return new Hibernate(method);
      }
    }
    if (delegate.getClass().getName().startsWith("org.eclipse.persistence.")) {
      return new EclipseLink();
    }
    throw new OutboxUnavailableException(
        JpaStore.OPENING,
        "the persistence provider ("
            + delegate.getClass().getName()
            + ") is not supported. Use Hibernate or EclipseLink.",
        null);
  }

  /** Lends the connection of the JTA transaction that the entity manager has joined. */
  <R> R inTransaction(EntityManager entityManager, Function<Connection, R> work);

  /** Lends a connection while the thread has no transaction. */
  <R> R outsideTransaction(EntityManager entityManager, Function<Connection, R> work);

  /** Keeps enqueued actions out of the shared cache, also where the unit's mode is ALL. */
  default void bypassSharedCache(EntityManager entityManager) {}

  private static Object invoke(Method method, Object target, @Nullable Object... arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException thrown
          ? thrown
          : new PersistenceException(e.getCause());
    } catch (IllegalAccessException e) {
      throw new PersistenceException(e);
    }
  }

  /** The connection stays the same for the whole of the work, in any handling mode. */
  record Hibernate(Method doReturningWork) implements Provider {
    @Override
    @SuppressWarnings("unchecked") // Hibernate returns what the work returned.
    public <R> R inTransaction(EntityManager entityManager, Function<Connection, R> work) {
      Class<?> type = doReturningWork.getParameterTypes()[0];
      InvocationHandler execute =
          (proxy, method, arguments) ->
              method.getDeclaringClass() == Object.class
                  ? method.invoke(work, arguments)
                  : work.apply((Connection) arguments[0]);
      Object returningWork =
          Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, execute);
      return (R) invoke(doReturningWork, entityManager.getDelegate(), returningWork);
    }

    @Override
    public <R> R outsideTransaction(EntityManager entityManager, Function<Connection, R> work) {
      return inTransaction(entityManager, work);
    }
  }

  /** It unwraps a connection only in a transaction. Outside one, its login makes a connection. */
  record EclipseLink() implements Provider {
    /** {@code ClassDescriptor.ISOLATE_CACHE_ALWAYS}. */
    private static final int ISOLATE_CACHE_ALWAYS = 4;

    @Override
    public void bypassSharedCache(EntityManager entityManager) {
      Object session = call(entityManager.getDelegate(), "getDatabaseSession");
      String entity = entityManager.getMetamodel().entity(EnqueuedAction.class).getName();
      call(
          call(session, "getDescriptorForAlias", entity),
          "setUnitOfWorkCacheIsolationLevel",
          ISOLATE_CACHE_ALWAYS);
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

    private static Object call(Object target, String name, @Nullable Object... arguments) {
      Method method =
          Arrays.stream(target.getClass().getMethods())
              .filter(
                  candidate ->
                      candidate.getName().equals(name)
                          && candidate.getParameterCount() == arguments.length)
              .findFirst()
              .orElseThrow(
                  () -> new PersistenceException("This EclipseLink has no method " + name));
      return invoke(method, target, arguments);
    }
  }
}
