package io.actionoutbox.memory;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows by key, with sorted indexes and an undo log, as a database would keep them. */
final class Table<K, R> {
  private final Map<K, R> rows = new HashMap<>();
  private final List<Index<?>> indexes = new ArrayList<>();
  private final Deque<Runnable> undoLog;

  Table(Deque<Runnable> undoLog) {
    this.undoLog = undoLog;
  }

  /** The rows that meet a condition, grouped, and sorted within each group. */
  final class Index<G> {
    private final Predicate<R> condition;
    private final Function<R, G> groupOf;
    private final Comparator<R> order;
    private final Map<G, NavigableSet<R>> groups = new HashMap<>();

    private Index(Predicate<R> condition, Function<R, G> groupOf, Comparator<R> order) {
      this.condition = condition;
      this.groupOf = groupOf;
      this.order = order;
    }

    Stream<R> rising(G group) {
      return groups.getOrDefault(group, Collections.emptyNavigableSet()).stream();
    }

    Stream<R> falling(G group) {
      return groups.getOrDefault(group, Collections.emptyNavigableSet()).descendingSet().stream();
    }

    private void add(R row) {
      if (condition.test(row)) {
        groups.computeIfAbsent(groupOf.apply(row), group -> new TreeSet<>(order)).add(row);
      }
    }

    private void remove(R row) {
      NavigableSet<R> group = condition.test(row) ? groups.get(groupOf.apply(row)) : null;
      if (group != null && group.remove(row) && group.isEmpty()) {
        groups.remove(groupOf.apply(row));
      }
    }
  }

  /**
   * @param order must tell any two rows of a group apart
   */
  <G> Index<G> index(Predicate<R> condition, Function<R, G> groupOf, Comparator<R> order) {
    Index<G> index = new Index<>(condition, groupOf, order);
    indexes.add(index);
    return index;
  }

  Optional<R> find(K key) {
    return Optional.ofNullable(rows.get(key));
  }

  R get(K key) {
    return find(key).orElseThrow();
  }

  List<R> getAll(Collection<K> keys) {
    return keys.stream().distinct().flatMap(key -> find(key).stream()).toList();
  }

  Map<K, R> all() {
    return Collections.unmodifiableMap(rows);
  }

  /** Null removes the row. */
  void set(K key, @Nullable R row) {
    R before = replace(key, row);
    undoLog.push(() -> replace(key, before));
  }

  private @Nullable R replace(K key, @Nullable R row) {
    R before = row == null ? rows.remove(key) : rows.put(key, row);
    for (Index<?> index : indexes) {
      if (before != null) {
        index.remove(before);
      }
      if (row != null) {
        index.add(row);
      }
    }
    return before;
  }
}
