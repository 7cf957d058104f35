package io.actionoutbox.it.servers;

import java.util.Arrays;
import java.util.Locale;

/** An application server with a persistence provider. */
public enum Variant {
  WILDFLY,
  LIBERTY_ECLIPSELINK,
  LIBERTY_HIBERNATE;

  /** The system property that names the variant. Every server has it set too. */
  public static final String PROPERTY = "variant";

  /** The variant that {@link #PROPERTY} names, or WildFly. */
  public static Variant current() {
    return named(System.getProperty(PROPERTY, WILDFLY.toString()));
  }

  /** The inverse of {@link #toString}. */
  public static Variant named(String name) {
    return Arrays.stream(values())
        .filter(variant -> variant.toString().equals(name))
        .findAny()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "The variant '" + name + "' is not one of " + Arrays.toString(values())));
  }

  public boolean isLiberty() {
    return this != WILDFLY;
  }

  public boolean isHibernate() {
    return this != LIBERTY_ECLIPSELINK;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
