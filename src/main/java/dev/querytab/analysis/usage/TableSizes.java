package dev.querytab.analysis.usage;

import dev.querytab.store.Sql;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;

/** The sizes of the tables that share a job's cost with others, each looked up once. */
final class TableSizes {
  private final Set<String> asked = new HashSet<>();
  private final Map<String, Long> bytes = new HashMap<>();

  /** In logical bytes, by name, for the tables of these groups whose size is known. */
  Map<String, Long> of(List<JobGroup> groups, Supplier<Handle> store) {
    List<String> wanted =
        groups.stream()
            .map(JobGroup::tablesRead)
            .filter(Objects::nonNull)
            .filter(tables -> tables.size() > 1)
            .flatMap(List::stream)
            .filter(table -> !asked.contains(table))
            .distinct()
            .toList();
    if (!wanted.isEmpty()) {
      store
          .get()
          .createQuery(Sql.file("analysis/usage/table-sizes"))
          .bind("tables", String.join("\n", wanted))
          .map((row, context) -> Map.entry(row.getString("name"), row.getLong("bytes")))
          .forEach(size -> bytes.put(size.getKey(), size.getValue()));
      asked.addAll(wanted);
    }
    return Map.copyOf(bytes);
  }
}
