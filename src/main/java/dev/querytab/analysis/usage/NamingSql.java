package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.LabelMatch;
import dev.querytab.model.filter.NamingRule;
import dev.querytab.store.Sql;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Team and tool rules as SQL, over rows that have the columns of the user and the project.
 *
 * @param labels gives the expression for a label's value
 */
record NamingSql(UnaryOperator<String> labels) {
  static final String IDLE = Sql.literal(JobGroup.IDLE);
  static final String USER = UsageLayout.column(Dimension.Kind.USER);
  static final String PROJECT = UsageLayout.column(Dimension.Kind.PROJECT);
  static final String IF_IDLE = "WHEN " + USER + " = " + IDLE + " THEN " + IDLE;

  String named(List<NamingRule> rules, String otherwise) {
    StringBuilder sql = new StringBuilder("CASE " + IF_IDLE);
    for (NamingRule rule : rules) {
      String name =
          rule.name() != null
              ? Sql.literal(rule.name())
              : labels.apply(requireNonNull(rule.label()).key());
      sql.append(" WHEN ").append(applies(rule)).append(" THEN ").append(name);
    }
    return sql + " ELSE " + otherwise + " END";
  }

  String applies(NamingRule rule) {
    return String.join(
        " AND ", like(USER, rule.users()), like(PROJECT, rule.projects()), hasLabel(rule));
  }

  String hasLabel(NamingRule rule) {
    LabelMatch label = rule.label();
    if (label == null) {
      return "true";
    }
    return labels.apply(label.key())
        + (label.value() != null
            ? " = " + Sql.literal(label.value())
            : rule.name() == null ? " != ''" : " IS NOT NULL");
  }

  static String like(String column, List<String> patterns) {
    return patterns.isEmpty()
        ? "true"
        : Sql.anyOf(patterns.stream().map(pattern -> like(column, pattern)));
  }

  private static String like(String column, String pattern) {
    String escaped = pattern.replaceAll("[!%_]", "!$0");
    // DuckDB is much quicker without the ESCAPE clause.
    return column
        + " LIKE "
        + Sql.literal(escaped.replace('*', '%'))
        + (escaped.equals(pattern) ? "" : " ESCAPE '!'");
  }
}
