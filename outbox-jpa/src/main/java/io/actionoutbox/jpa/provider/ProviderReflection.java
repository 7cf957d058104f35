package io.actionoutbox.jpa.provider;

import jakarta.persistence.PersistenceException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Calls a persistence provider's own methods. The library must load without either provider. */
final class ProviderReflection {
  /**
   * A session has hundreds of methods, and an enqueue must not search them. The maps hold no type
   * of the library, so that neither class loader keeps the other after a redeployment.
   */
  private static final ClassValue<Map<List<Object>, Method>> METHODS =
      new ClassValue<>() {
        @Override
        protected Map<List<Object>, Method> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private ProviderReflection() {}

  static Object call(Object target, String name, @Nullable Object... arguments) {
    return invoke(method(target, name, arguments.length), target, arguments);
  }

  static Method method(Object target, String name, int parameters) {
    Class<?> type = target.getClass();
    return METHODS
        .get(type)
        .computeIfAbsent(List.of(name, parameters), any -> find(type, name, parameters));
  }

  private static Method find(Class<?> type, String name, int parameters) {
    return Arrays.stream(type.getMethods())
        .filter(method -> method.getName().equals(name) && method.getParameterCount() == parameters)
        .findFirst()
        .orElseThrow(() -> new PersistenceException(type.getName() + " has no method " + name));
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
