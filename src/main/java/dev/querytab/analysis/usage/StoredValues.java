package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.store.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The values that jobs of any time have in a dimension. */
public record StoredValues(ReadSession session) {
  /**
   * The values that a search found.
   *
   * @param first a few of them
   * @param condition lets their jobs through, for {@link Usage#where(Matches)}
   */
  public record Matches(Dimension dimension, long count, List<String> first, String condition) {}

  /** More values than this are not spelt out in a condition. */
  private static final int MAX_LISTED = 200;

  public boolean contains(Dimension dimension, @Nullable String value) {
    String table = dimension.splitsJobs() ? "derived.table_usage" : "derived.usage";
    List<Boolean> found = new ArrayList<>();
    session.forEachRow(
        "SELECT true FROM %s WHERE %s LIMIT 1"
            .formatted(table, session.sql().isAnyOf(dimension, Collections.singleton(value))),
        row -> found.add(true));
    return !found.isEmpty();
  }

  /** In order. Only for a dimension with few values, such as the project. */
  public List<String> all(Dimension dimension) {
    List<String> values = new ArrayList<>();
    session.forEachRow(
        "SELECT name FROM (" + named(dimension) + ") WHERE name IS NOT NULL ORDER BY name",
        row -> values.add(requireNonNull(row.text(0))));
    return values;
  }

  /** The most useful to group by first. */
  public List<String> labelKeys() {
    return List.copyOf(session.layout().labels().keySet());
  }

  /** The values whose name holds any of these lower-case texts. */
  public Matches containing(Dimension dimension, Collection<String> texts) {
    return matching(dimension, holds("name", texts));
  }

  /**
   * The queries whose name holds this lower-case text, and those whose fingerprint, as a number in
   * the column "value", meets a condition.
   */
  public Matches queries(String text, String orCondition) {
    return matching(
        Kind.FINGERPRINT.dimension(), holds("name", List.of(text)) + " OR " + orCondition);
  }

  /**
   * The labels whose key=value holds this lower-case text, except those with a value for each run.
   */
  public List<Matches> labels(String text) {
    Map<String, List<String>> values = new TreeMap<>();
    session.forEachRow(
        "SELECT key, value FROM derived.label_values WHERE %s ORDER BY value"
            .formatted(holds("key || '=' || value", List.of(text))),
        row ->
            values
                .computeIfAbsent(requireNonNull(row.text(0)), key -> new ArrayList<>())
                .add(requireNonNull(row.text(1))));
    return session.layout().labels().values().stream()
        .filter(label -> label.values() < UsageLayout.MAX_LABEL_VALUES)
        .map(UsageLayout.Label::key)
        .filter(values::containsKey)
        .sorted()
        .map(key -> listed(Dimension.label(key), requireNonNull(values.get(key))))
        .toList();
  }

  private Matches matching(Dimension dimension, String test) {
    String found = "FROM (%s) WHERE %s".formatted(named(dimension), test);
    if (dimension.kind() == Kind.FINGERPRINT) {
      // A script whose statements count instead has a text, and no usage.
      found = "FROM (" + found + ") WHERE value IN (SELECT fingerprint FROM derived.usage)";
    }
    Key<String> key = dimension.splitsJobs() ? Key.text("name") : session.key(dimension);
    List<String> first = new ArrayList<>();
    long[] count = {0};
    session.forEachRow(
        "WITH found AS MATERIALIZED (%s) SELECT %s, (SELECT count(*) FROM found) FROM found ORDER BY name, value LIMIT %s"
            .formatted(found, dimension.splitsJobs() ? "name" : "value", MAX_LISTED),
        row -> {
          first.add(requireNonNull(key.read(row, 0)));
          count[0] = row.number(1);
        });
    return count[0] <= MAX_LISTED
        ? listed(dimension, first)
        : new Matches(
            dimension,
            count[0],
            first,
            session.sql().of(dimension) + " IN (SELECT value FROM (" + found + "))");
  }

  private Matches listed(Dimension dimension, List<String> values) {
    return new Matches(
        dimension,
        values.size(),
        values,
        values.isEmpty() ? "false" : session.sql().isAnyOf(dimension, values));
  }

  /** Each value as {@link ValueSql#of} gives it, with its name. */
  private String named(Dimension dimension) {
    if (dimension.splitsJobs()) {
      return "SELECT id AS value, name FROM " + ValueSql.namesTable(dimension);
    }
    return dimension.kind() == Kind.FINGERPRINT
        ? "SELECT fingerprint AS value, name FROM (" + ValueNames.queryNamesSql() + ")"
        // The max keeps DuckDB from testing each job's value, and not each distinct one.
        : "SELECT value, max(value) AS name FROM (SELECT %s AS value FROM derived.usage) GROUP BY value"
            .formatted(session.sql().of(dimension));
  }

  private static String holds(String name, Collection<String> texts) {
    return Sql.anyOf(
        texts.stream()
            .distinct()
            .map(text -> "contains(lower(%s), %s)".formatted(name, Sql.literal(text))));
  }
}
