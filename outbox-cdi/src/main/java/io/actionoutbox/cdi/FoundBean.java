package io.actionoutbox.cdi;

import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.AmbiguousResolutionException;
import jakarta.enterprise.inject.spi.Annotated;
import jakarta.enterprise.inject.spi.AnnotatedField;
import jakarta.enterprise.inject.spi.AnnotatedMember;
import jakarta.enterprise.inject.spi.AnnotatedMethod;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An enabled bean of the application, with the class or producer that declares it.
 *
 * @param declaration null for a bean that an extension added
 */
record FoundBean(Bean<?> bean, @Nullable Annotated declaration) {

  /** What is left of beans that compete for one role, once alternatives have replaced the rest. */
  static List<FoundBean> preferringAlternatives(List<FoundBean> rivals, BeanManager beans) {
    Set<Bean<?>> all = rivals.stream().map(FoundBean::bean).collect(Collectors.toSet());
    try {
      Bean<?> winner = beans.resolve(all);
      return rivals.stream().filter(rival -> rival.bean().equals(winner)).toList();
    } catch (AmbiguousResolutionException noWinner) {
      return rivals;
    }
  }

  static String names(Collection<FoundBean> found) {
    return found.stream().map(FoundBean::toString).sorted().collect(Collectors.joining(" and "));
  }

  /** A bean type through which it can be used as {@code role}. */
  Optional<Type> typeFor(Class<?> role) {
    return bean.getTypes().stream()
        .filter(type -> role.isAssignableFrom(PayloadTypes.erase(type)))
        .findAny();
  }

  boolean isDependent() {
    return bean.getScope() == Dependent.class;
  }

  boolean isProducer() {
    return declaration instanceof AnnotatedMember<?>;
  }

  @Override
  public String toString() {
    String owner = bean.getBeanClass().getName();
    if (declaration instanceof AnnotatedMethod<?> method) {
      return owner + "." + method.getJavaMember().getName() + "()";
    }
    if (declaration instanceof AnnotatedField<?> field) {
      return owner + "." + field.getJavaMember().getName();
    }
    return owner;
  }
}
