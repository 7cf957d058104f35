package io.actionoutbox.jpa.provider;

import static io.actionoutbox.jpa.provider.ProviderReflection.call;
import static io.actionoutbox.jpa.provider.ProviderReflection.invoke;

import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Hibernate. {@code Session.doReturningWork} lends one connection for the whole of the work, in
 * every connection handling mode.
 */
record HibernateProvider(
    EntityManagerFactory factory,
    Method doReturningWork,
    Supplier<EntityManager> sessions,
    boolean hasTenants,
    boolean returnsGeneratedColumns)
    implements JpaProvider {
  private static final List<String> CALL_THE_APPLICATION =
      List.of(
          "org.hibernate.event.",
          "org.hibernate.jpa.event.",
          "org.hibernate.action.",
          "org.hibernate.sql.results.");

  /** Since Hibernate 6.5. Earlier versions read a generated column with a query of its own. */
  private static final String RETURNS_COLUMNS =
      "/org/hibernate/generator/values/GeneratedValuesMutationDelegate.class";

  /**
   * A session builder asks the resolver for the tenant only once. So the store's sessions all have
   * the tenant of the start, and open on threads that have none.
   */
  static HibernateProvider of(
      EntityManagerFactory factory, Object session, Method doReturningWork) {
    boolean returnsColumns = session.getClass().getResource(RETURNS_COLUMNS) != null;
    if (call(session, "getTenantIdentifier") == null) {
      return new HibernateProvider(
          factory, doReturningWork, factory::createEntityManager, false, returnsColumns);
    }
    Object builder = call(call(session, "getSessionFactory"), "withOptions");
    return new HibernateProvider(
        factory,
        doReturningWork,
        () -> (EntityManager) call(builder, "openSession"),
        true,
        returnsColumns);
  }

  @Override
  public EntityManager open() {
    return sessions.get();
  }

  @Override
  public EntityManager openJoined() {
    EntityManager entityManager = open();
    entityManager.joinTransaction();
    return entityManager;
  }

  @Override
  public boolean acceptsWork(EntityManager entityManager) {
    return entityManager.isOpen();
  }

  @Override
  public boolean sharesCallersContext() {
    return true;
  }

  /** Hibernate inserts at persist, to get the id. Outside an active transaction it would not. */
  @Override
  public void insertNow(EntityManager entityManager, Object entity) {
    entityManager.persist(entity);
    if (factory.getPersistenceUnitUtil().getIdentifier(entity) == null) {
      entityManager.flush();
    }
    entityManager.detach(entity);
  }

  @Override
  public boolean isInCallback() {
    return CallStack.includes(CALL_THE_APPLICATION);
  }

  @Override
  public boolean isUnloadedCollection(Object value) {
    return value.getClass().getName().startsWith("org.hibernate.collection.")
        && !(Boolean) call(value, "wasInitialized");
  }

  /** The standard setting wins. Only in Hibernate's own does {@code create} drop first. */
  @Override
  public boolean dropsTablesAtStart() {
    Map<String, Object> unit = factory.getProperties();
    Object standard =
        unit.getOrDefault(
            "jakarta.persistence.schema-generation.database.action",
            unit.get("javax.persistence.schema-generation.database.action"));
    return standard != null
        ? standard.toString().contains("drop")
        : String.valueOf(unit.get("hibernate.hbm2ddl.auto")).strip().matches("create|.*drop.*");
  }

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
