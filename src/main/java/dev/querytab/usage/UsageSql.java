package dev.querytab.usage;

import static java.util.Objects.requireNonNull;

import dev.querytab.config.Attribution;
import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.LabelMatch;
import dev.querytab.ledger.NamingRule;
import dev.querytab.ledger.Period;
import dev.querytab.sql.Fingerprint;
import dev.querytab.store.Sql;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jspecify.annotations.Nullable;

/**
 * Fills in the filter and the dimension of a usage statement. Users' values go in as parameters.
 */
final class UsageSql {
  private final SqlStatement<?> query;
  private final Attribution attribution;
  private int parameters;

  UsageSql(SqlStatement<?> query, Attribution attribution) {
    this.query = query;
    this.attribution = attribution;
  }

  void define(Filter filter, @Nullable Dimension by) {
    Map<Dimension, List<Condition>> byDimension =
        filter.conditions().stream()
            .collect(
                Collectors.groupingBy(
                    Condition::dimension, LinkedHashMap::new, Collectors.toList()));
    List<String> onJobs = new ArrayList<>(List.of("true"));
    List<String> onTables = new ArrayList<>();
    byDimension.forEach(
        (dimension, conditions) ->
            (dimension.splitsJobs() ? onTables : onJobs).add(anyOf(conditions, filter.period())));

    String usage = Sql.file("usage/priced").replace("<conditions>", String.join(" AND ", onJobs));
    String tableConditions = onTables.isEmpty() ? "true" : String.join(" AND ", onTables);
    if (by != null && by.splitsJobs()) {
      usage =
          Sql.file("usage/split-by-table")
              .replace("<priced>", usage)
              .replace("<table_conditions>", tableConditions)
              .replace("<table_key>", value(by));
    } else if (!onTables.isEmpty()) {
      usage =
          Sql.file("usage/share-of-tables")
              .replace("<priced>", usage)
              .replace("<table_conditions>", tableConditions);
    }
    String key = by == null ? "NULL" : by.splitsJobs() ? "table_key" : value(by);
    query
        .define("usage", "(SELECT *, " + key + " AS key FROM (\n" + usage + "\n))")
        .bind("start", filter.period().start())
        .bind("end", filter.period().end());
  }

  private String anyOf(List<Condition> conditions, Period period) {
    return conditions.stream()
        .map(condition -> test(condition, period))
        .collect(Collectors.joining(" OR ", "(", ")"));
  }

  private String test(Condition condition, Period period) {
    Dimension dimension = condition.dimension();
    String value = condition.value();
    if (value == null) {
      return value(dimension) + " IS NULL";
    }
    if (dimension.kind() == Dimension.Kind.DAY) {
      Period day = period.day(LocalDate.parse(value));
      return "(billed_at >= " + bind(day.start()) + " AND billed_at < " + bind(day.end()) + ")";
    }
    return value(dimension)
        + " = "
        + bind(
            dimension.kind() == Dimension.Kind.FINGERPRINT
                ? Fingerprint.parse(value).value()
                : value);
  }

  private String value(Dimension dimension) {
    return switch (dimension.kind()) {
      case USER -> "user_email";
      case ACCOUNT ->
          "CASE WHEN regexp_matches(user_email, "
              + bind(Accounts.SERVICE_PATTERN)
              + ") THEN 'service' WHEN user_email IS NOT NULL THEN 'person' END";
      case TEAM -> named(attribution.teams(), "CAST(NULL AS VARCHAR)");
      case LABEL -> label(dimension.labelKey());
      case FINGERPRINT -> "fingerprint";
      case PROJECT -> "project";
      case LOCATION -> "location";
      // Every zone's midnight falls on a quarter hour, so callers can add these up into days.
      case DAY -> "epoch_us(billed_at) // 900000000 * 900000000";
      case TOOL -> named(attribution.toolRules(), "tool");
      case ORIGIN -> "origin";
      case STATEMENT -> "coalesce(statement_type, job_type)";
      case TABLE -> "table_read";
      case DATASET -> dataset("table_read");
      case WRITTEN_TABLE -> "destination";
      case WRITTEN_DATASET -> dataset("destination");
    };
  }

  private static String dataset(String table) {
    return "regexp_replace(" + table + ", '[.][^.]*$', '')";
  }

  private String label(String key) {
    return "labels[" + bind(key) + "]";
  }

  private String named(List<NamingRule> rules, String otherwise) {
    if (rules.isEmpty()) {
      return otherwise;
    }
    return rules.stream()
        .map(this::when)
        .collect(Collectors.joining(" ", "CASE ", " ELSE " + otherwise + " END"));
  }

  private String when(NamingRule rule) {
    List<String> tests =
        new ArrayList<>(
            List.of(like("user_email", rule.users()), like("project", rule.projects())));
    LabelMatch label = rule.label();
    if (label != null) {
      tests.add(
          label(label.key())
              + (label.value() != null
                  ? " = " + bind(label.value())
                  : rule.name() == null ? " != ''" : " IS NOT NULL"));
    }
    return "WHEN "
        + String.join(" AND ", tests)
        + " THEN "
        + (rule.name() != null ? bind(rule.name()) : label(requireNonNull(label).key()));
  }

  private String like(String column, List<String> patterns) {
    if (patterns.isEmpty()) {
      return "true";
    }
    return patterns.stream()
        .map(
            pattern ->
                column
                    + " LIKE "
                    + bind(pattern.replaceAll("[!%_]", "!$0").replace('*', '%'))
                    + " ESCAPE '!'")
        .collect(Collectors.joining(" OR ", "(", ")"));
  }

  private String bind(Object value) {
    String name = "usage" + parameters++;
    query.bindByType(name, value, value.getClass());
    return ":" + name;
  }
}
