package io.actionoutbox.jpa;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column that is written in bulk, and how to get its value from a {@code T}. */
record Column<T>(String name, Class<?> type, Value<T> value) {

  static <T> Column<T> text(String name, Value<T> value) {
    return new Column<>(name, String.class, value);
  }

  static <T> Column<T> bigint(String name, Value<T> value) {
    return new Column<>(name, Long.class, value);
  }

  static <T> Column<T> integer(String name, Value<T> value) {
    return new Column<>(name, Integer.class, value);
  }

  static <T> Column<T> bool(String name, Value<T> value) {
    return new Column<>(name, Boolean.class, value);
  }

  boolean isAlikeIn(List<T> rows) {
    Object first = value.of(rows.get(0));
    return rows.stream().allMatch(row -> Objects.equals(value.of(row), first));
  }

  boolean isNumberIn(List<T> rows) {
    return rows.stream().allMatch(row -> value.of(row) instanceof Number);
  }

  interface Value<T> {
    @Nullable Object of(T row);
  }
}
