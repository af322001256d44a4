package dev.querytab.analysis.storagecost;

import com.google.common.base.Strings;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.store.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** Those of a filter's conditions that a dataset can meet. */
record DatasetFilter(List<Condition> conditions) {
  private static final Map<Dimension.Kind, String> COLUMNS =
      Map.of(
          Dimension.Kind.PROJECT, "coalesce(project, '')",
          Dimension.Kind.LOCATION, "location",
          Dimension.Kind.DATASET, "concat(project || '.', dataset)");

  static DatasetFilter of(Filter filter) {
    return new DatasetFilter(filter.conditions().stream().filter(DatasetFilter::applies).toList());
  }

  private static boolean applies(Condition condition) {
    return COLUMNS.containsKey(condition.dimension().kind());
  }

  /** Fills in a file, whose {@code <filter>} may use the columns project, location and dataset. */
  Query query(Handle handle, String file, Map<String, String> filling) {
    StringJoiner where = new StringJoiner(" AND ").setEmptyValue("true");
    Map<String, List<String>> values = new HashMap<>();
    COLUMNS.forEach(
        (kind, column) -> {
          List<String> allowed =
              conditions.stream()
                  .filter(condition -> condition.dimension().kind() == kind)
                  .map(condition -> Strings.nullToEmpty(condition.value()))
                  .toList();
          if (!allowed.isEmpty()) {
            where.add("list_contains(:" + kind.name() + ", " + column + ")");
            values.put(kind.name(), allowed);
          }
        });
    Map<String, String> all = new HashMap<>(filling);
    all.put("<filter>", where.toString());
    Query query = handle.createQuery(Sql.filled(file, all));
    values.forEach((name, allowed) -> query.bindArray(name, String.class, allowed));
    return query;
  }

  static boolean passes(@Nullable String project, String location, String dataset, Filter filter) {
    return filter.conditions().isEmpty()
        || (filter.allows(Dimension.Kind.PROJECT, project)
            && filter.allows(Dimension.Kind.LOCATION, location)
            && filter.allows(Dimension.Kind.DATASET, name(project, dataset)));
  }

  static String name(@Nullable String project, String dataset) {
    return project == null ? dataset : project + "." + dataset;
  }
}
