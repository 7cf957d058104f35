package io.actionoutbox.jpa.provider;

import jakarta.persistence.PersistenceException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Calls a persistence provider's own methods. The library must load without either provider. */
final class ProviderReflection {
  /** A session has hundreds of methods, and an enqueue must not search them. */
  private static final Map<Signature, Method> METHODS = new ConcurrentHashMap<>();

  private record Signature(Class<?> type, String name, int parameters) {}

  private ProviderReflection() {}

  static Object call(Object target, String name, @Nullable Object... arguments) {
    return invoke(method(target, name, arguments.length), target, arguments);
  }

  static Method method(Object target, String name, int parameters) {
    return METHODS.computeIfAbsent(
        new Signature(target.getClass(), name, parameters), ProviderReflection::find);
  }

  private static Method find(Signature wanted) {
    return Arrays.stream(wanted.type().getMethods())
        .filter(method -> method.getName().equals(wanted.name()))
        .filter(method -> method.getParameterCount() == wanted.parameters())
        .findFirst()
        .orElseThrow(
            () ->
                new PersistenceException(
                    wanted.type().getName() + " has no method " + wanted.name()));
  }

  /** Throws what the method throws. */
  static Object invoke(Method method, Object target, @Nullable Object... arguments) {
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
}
