package io.actionoutbox;

import jakarta.enterprise.inject.Stereotype;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an {@link ActionHandler} bean, producer method or producer field as the handler of the
 * sinks that name it. As a stereotype, it makes a class a bean even without a scope.
 */
@Documented
@Stereotype
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD, ElementType.FIELD})
public @interface Handles {

  /** The name given to {@link ActionSink.Builder#handler}. */
  String value();
}
