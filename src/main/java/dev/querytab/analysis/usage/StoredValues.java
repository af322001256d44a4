package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.store.PagedList;
import dev.querytab.store.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The values that jobs of any time have in a dimension. */
public record StoredValues(ReadSession session) {
  /**
   * The values that a search found.
   *
   * @param table a temporary one, with each value and its name
   * @param condition lets their jobs through, for {@link Usage#where(Matches)}
   */
  public record Matches(Dimension dimension, int count, String table, String condition) {}

  private static final AtomicLong TABLES = new AtomicLong();

  public boolean contains(Dimension dimension, @Nullable String value) {
    if (dimension.kind() == Kind.FINGERPRINT && value != null && !value.matches("[0-9a-f]{16}")) {
      return false;
    }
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
        "SELECT DISTINCT %s AS name FROM derived.usage WHERE name IS NOT NULL ORDER BY name"
            .formatted(session.sql().of(dimension)),
        row -> values.add(requireNonNull(row.text(0))));
    return values;
  }

  /** The most useful to group by first. */
  public List<String> labelKeys() {
    return List.copyOf(session.layout().labels().keySet());
  }

  /** The keys that are worth a ranking unasked, which those of UUIDs and other ids are not. */
  public List<String> labelKeysToRank() {
    return session.layout().labels().values().stream()
        .filter(label -> !label.holdsIds())
        .map(UsageLayout.Label::key)
        .toList();
  }

  /**
   * A search as it was typed, and as a table that was pasted as `project:dataset.table` is stored.
   */
  public static List<String> spellings(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    String bare = CharMatcher.anyOf("`[]").removeFrom(lower);
    return List.of(lower, bare.isEmpty() ? lower : bare.replaceFirst(":(?=[^:]*$)", "."));
  }

  /** The values whose name holds any of these lower-case texts. */
  public Matches containing(Dimension dimension, Collection<String> texts) {
    String found = "FROM (%s) WHERE %s".formatted(named(dimension), holds("name", texts));
    if (dimension.kind() == Kind.WORKLOAD || dimension.kind() == Kind.ORIGIN) {
      found +=
          " OR value IN (SELECT workload FROM workload_descriptions WHERE "
              + holds("name", texts)
              + ")";
    }
    if (dimension.kind() == Kind.WORKLOAD) {
      // A workload that no tool names goes by the name of its query.
      found +=
          " OR value IN (SELECT 'query: ' || printf('%%016x', fingerprint) FROM (%s) WHERE %s)"
              .formatted(ValueNames.recurringQueryNamesSql(), holds("name", texts));
    }
    String neverRead =
        " UNION ALL SELECT DISTINCT -1, name FROM latest_tables ANTI JOIN (%s) USING (name) WHERE NOT deleted AND %s"
            .formatted(found, holds("name", texts));
    return matching(dimension, dimension.kind() == Kind.TABLE ? found + neverRead : found);
  }

  /**
   * The queries whose name holds this lower-case text, and those whose fingerprint, as a number in
   * the column "value", meets a condition.
   */
  public Matches queries(String text, String orCondition) {
    Dimension queries = Kind.FINGERPRINT.dimension();
    // A script whose statements count instead has a text, and no usage.
    return matching(
        queries,
        "FROM (FROM (%s) WHERE %s OR %s) WHERE value IN (SELECT fingerprint FROM derived.usage)"
            .formatted(named(queries), holds("name", List.of(text)), orCondition));
  }

  /**
   * The labels whose key=value holds this lower-case text, except those with a value for each run.
   */
  public List<Matches> labels(String text) {
    String found = "FROM derived.label_values WHERE " + holds("key || '=' || value", List.of(text));
    Set<String> keys = new HashSet<>();
    session.forEachRow(
        "SELECT DISTINCT key " + found, row -> keys.add(requireNonNull(row.text(0))));
    return session.layout().labels().values().stream()
        .filter(label -> label.values() < UsageLayout.MAX_LABEL_VALUES)
        .map(UsageLayout.Label::key)
        .filter(keys::contains)
        .sorted()
        .map(
            key ->
                matching(
                    Dimension.label(key),
                    "SELECT value, value AS name " + found + " AND key = " + Sql.literal(key)))
        .toList();
  }

  /** The first of the values, in order of name. A long list is read as it is used. */
  public List<String> values(Matches matches, int limit) {
    Dimension dimension = matches.dimension();
    Key<String> key = dimension.splitsJobs() ? Key.text("name") : session.key(dimension);
    return PagedList.of(
        session.handle(),
        "SELECT %s, row_number() OVER (ORDER BY name, value) - 1 AS position FROM (FROM %s ORDER BY name, value LIMIT %s)"
            .formatted(dimension.splitsJobs() ? "name" : "value", matches.table(), limit),
        limit,
        sql -> {
          List<String> page = new ArrayList<>();
          session.forEachRow(sql, row -> page.add(requireNonNull(key.read(row, 0))));
          return page;
        });
  }

  private Matches matching(Dimension dimension, String found) {
    String table = "matches_" + TABLES.incrementAndGet();
    Sql.execute(session.handle(), "a search", "CREATE TEMP TABLE " + table + " AS " + found);
    int count = session.handle().select("SELECT count(*) FROM " + table).mapTo(int.class).one();
    return new Matches(
        dimension,
        count,
        table,
        session.sql().of(dimension) + " IN (SELECT value FROM " + table + ")");
  }

  /** Each value as {@link ValueSql#of} gives it, with its name. */
  private String named(Dimension dimension) {
    if (dimension.splitsJobs()) {
      return "SELECT id AS value, name FROM " + ValueSql.namesTable(dimension);
    }
    String column = session.sql().of(dimension);
    if (dimension.kind() == Kind.WORKLOAD || UsageLayout.textColumns().anyMatch(column::equals)) {
      return "SELECT value, value AS name FROM derived.known_values WHERE column_name = '"
          + column
          + "'";
    }
    return dimension.kind() == Kind.FINGERPRINT
        ? "SELECT fingerprint AS value, name FROM (" + ValueNames.queryNamesSql() + ")"
        // The max keeps DuckDB from testing each job's value, and not each distinct one.
        : "SELECT value, max(value) AS name FROM (SELECT %s AS value FROM derived.usage) GROUP BY value"
            .formatted(column);
  }

  static String holds(String name, Collection<String> texts) {
    return Sql.anyOf(
        texts.stream()
            .distinct()
            .map(text -> "contains(lower(%s), %s)".formatted(name, Sql.literal(text))));
  }
}
