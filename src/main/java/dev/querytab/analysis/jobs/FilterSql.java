package dev.querytab.analysis.jobs;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import dev.querytab.analysis.usage.Accounts;
import dev.querytab.config.AttributionRules;
import dev.querytab.googlesql.text.Fingerprint;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.filter.LabelMatch;
import dev.querytab.model.filter.NamingRule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.statement.Query;

/**
 * A filter as a SQL condition on the table {@code jobs}, for job lists. {@code UsagePropertiesTest}
 * checks that it picks the jobs that the cube sums. Users' values go in as parameters.
 */
final class FilterSql {
  private final Query query;
  private final AttributionRules attribution;
  private int parameters;

  FilterSql(Query query, AttributionRules attribution) {
    this.query = query;
    this.attribution = attribution;
  }

  String of(Filter filter) {
    List<String> onJobs = new ArrayList<>();
    List<String> onTables = new ArrayList<>();
    onJobs.add(anyOf(filter.windows().asRanges().stream().map(this::during)));
    filter.conditions().stream()
        .filter(condition -> condition.dimension().kind() != Dimension.Kind.DAY)
        .collect(Collectors.groupingBy(Condition::dimension))
        .forEach(
            (dimension, conditions) ->
                (dimension.splitsJobs() ? onTables : onJobs)
                    .add(anyOf(conditions.stream().map(this::test))));
    if (!onTables.isEmpty()) {
      onJobs.add(
          "len(list_filter(CASE WHEN len(tables_read) > 0 THEN tables_read ELSE [NULL] END, lambda table_read: "
              + String.join(" AND ", onTables)
              + ")) > 0");
    }
    return String.join(" AND ", onJobs);
  }

  private String during(Range<Instant> time) {
    return "billed_at >= "
        + bind(time.lowerEndpoint())
        + " AND billed_at < "
        + bind(time.upperEndpoint());
  }

  private static String anyOf(Stream<String> tests) {
    return Stream.concat(Stream.of("false"), tests).collect(Collectors.joining(" OR ", "(", ")"));
  }

  private String test(Condition condition) {
    Dimension dimension = condition.dimension();
    String value = condition.value();
    if (value == null) {
      return value(dimension) + " IS NULL";
    }
    if (value.equals(Condition.IDLE)) {
      return "false";
    }
    return dimension.kind() == Dimension.Kind.FINGERPRINT
        ? value(dimension) + " = " + bind(Fingerprint.parse(value).value())
        : "CAST(" + value(dimension) + " AS VARCHAR) = " + bind(value);
  }

  /** A job's value in the dimension. Only those that need parameters have a case of their own. */
  String value(Dimension dimension) {
    return switch (dimension.kind()) {
      case ACCOUNT ->
          "CASE WHEN regexp_matches(user_email, "
              + bind(Accounts.SERVICE_PATTERN)
              + ") THEN 'service' WHEN user_email IS NOT NULL THEN 'person' END";
      case TEAM -> named(attribution.teams(), "NULL");
      case LABEL -> label(dimension.labelKey());
      case TOOL -> named(attribution.toolRules(), "tool");
      default -> "(" + dimension.kind().sql() + ")";
    };
  }

  private String label(String key) {
    return "labels[" + bind(key) + "]";
  }

  private String named(List<NamingRule> rules, String otherwise) {
    return rules.isEmpty()
        ? otherwise
        : rules.stream()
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
    Stream<String> tests =
        patterns.stream()
            .map(pattern -> pattern.replaceAll("[!%_]", "!$0").replace('*', '%'))
            .map(pattern -> column + " LIKE " + bind(pattern) + " ESCAPE '!'");
    return patterns.isEmpty() ? "true" : anyOf(tests);
  }

  private String bind(Object value) {
    String name = "filter" + parameters++;
    query.bindByType(name, value, value.getClass());
    return ":" + name;
  }
}
