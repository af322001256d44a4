package dev.querytab.googlesql.lint;

import com.google.common.base.Suppliers;
import dev.querytab.model.catalog.TableLayout;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A map from full table names, in which a name that ends in a wildcard matches many tables. */
public final class TablesByName<T> {
  private final Map<String, T> values;
  private final Supplier<NavigableMap<String, T>> sorted;

  public TablesByName(Map<String, T> values) {
    this.values = values;
    this.sorted = Suppliers.memoize(() -> new TreeMap<>(values));
  }

  public Collection<T> matching(String name) {
    T exact = values.get(name);
    if (exact != null || !name.endsWith("*")) {
      return exact == null ? List.of() : List.of(exact);
    }
    String prefix = name.substring(0, name.length() - 1);
    return sorted.get().subMap(prefix, prefix + Character.MAX_VALUE).values();
  }

  /** A wildcard has a layout only if all its tables are partitioned alike. */
  public static @Nullable TableLayout layout(TablesByName<TableLayout> layouts, String name) {
    Collection<TableLayout> found = layouts.matching(name);
    if (found.isEmpty()) {
      return null;
    }
    TableLayout first = found.iterator().next();
    if (found.size() == 1) {
      return first;
    }
    return found.stream()
            .allMatch(other -> Objects.equals(other.partitionColumn(), first.partitionColumn()))
        ? new TableLayout(List.of(), first.partitionColumn(), List.of())
        : null;
  }
}
