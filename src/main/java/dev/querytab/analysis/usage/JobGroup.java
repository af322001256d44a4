package dev.querytab.analysis.usage;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.querytab.config.AttributionRules;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.filter.LabelMatch;
import dev.querytab.model.filter.NamingRule;
import dev.querytab.pricing.BillingFacts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * What some jobs have in common: everything that they are priced, grouped or filtered by, except
 * their time.
 *
 * @param labels null if they were not exported
 * @param tablesRead null if they were not exported
 * @param cacheMiss why the jobs missed the cache, as cache-misses.sql names it; null if they are
 *     not repeated misses, or that was not asked for
 * @param sqlValues the values in the dimensions of {@link #READ_BY_SQL}, without the nulls
 */
public record JobGroup(
    BillingClass billing,
    @Nullable String project,
    boolean locationAssumed,
    @Nullable String user,
    @Nullable Map<String, String> labels,
    @Nullable List<String> tablesRead,
    @Nullable String destination,
    @Nullable Query query,
    @Nullable String tool,
    @Nullable String cacheMiss,
    Map<Kind, String> sqlValues) {

  /** The value, in every dimension but location and day, of slots that were billed and not used. */
  public static final String IDLE = Condition.IDLE;

  private interface Accessor {
    @Nullable String value(JobGroup group, AttributionRules rules);
  }

  /** The dimensions that are worked out from a group's own fields, and so need no column more. */
  private static final Map<Kind, Accessor> ACCESSORS =
      Map.of(
          Kind.USER, (group, rules) -> group.user,
          Kind.ACCOUNT, (group, rules) -> group.user == null ? null : Accounts.typeOf(group.user),
          Kind.TEAM, (group, rules) -> group.named(rules.teams(), null),
          Kind.FINGERPRINT, (group, rules) -> group.fingerprint(),
          Kind.PROJECT, (group, rules) -> group.project,
          Kind.LOCATION, (group, rules) -> group.billing.facts().location(),
          Kind.TOOL, (group, rules) -> group.named(rules.toolRules(), group.tool),
          Kind.STATEMENT, (group, rules) -> group.statement(),
          Kind.WRITTEN_TABLE, (group, rules) -> group.destination,
          Kind.WRITTEN_DATASET,
              (group, rules) -> group.destination == null ? null : dataset(group.destination));

  /** Every other dimension: the store works out its value, by {@link Kind#sql()}. */
  static final List<Kind> READ_BY_SQL =
      Dimension.singleValued().stream()
          .map(Dimension::kind)
          .filter(kind -> !ACCESSORS.containsKey(kind))
          .toList();

  static JobGroup idle(BillingClass billing) {
    return new JobGroup(
        billing,
        IDLE,
        false,
        IDLE,
        Map.of(),
        List.of(IDLE),
        null,
        new Query(IDLE, IDLE, null),
        IDLE,
        null,
        Maps.toMap(READ_BY_SQL, kind -> IDLE));
  }

  public @Nullable String fingerprint() {
    return query == null ? null : query.fingerprint;
  }

  /** The dbt model, dashboard or DAG that the jobs ran for. */
  public @Nullable String origin() {
    return sqlValues.get(Kind.ORIGIN);
  }

  /** Whether Google ran the jobs to refresh a materialized view. The name is from tools.yaml. */
  public boolean isViewRefresh() {
    return "Materialized view refresh".equals(tool);
  }

  public boolean isIdle() {
    return billing.rate().basis().idle();
  }

  /**
   * What the jobs ran.
   *
   * @param name null if we have only Google's hash of it
   * @param cacheCulprit the function or table that keeps it out of the cache
   */
  public record Query(String fingerprint, @Nullable String name, @Nullable String cacheCulprit) {}

  /**
   * Whether the jobs may have a value in the dimension that their source left out. Answers then say
   * how many such jobs there are, so that "unknown" does not pass for "none".
   */
  public boolean lacks(Kind kind) {
    boolean billedQuery =
        Boolean.TRUE.equals(billing.facts().anyBytes())
            && (billing.rate().sku() != null || billing.reserved());
    boolean withoutText = billedQuery && (query == null || query.name() == null);
    return switch (kind) {
      case LABEL -> labels == null;
      case USER, ACCOUNT -> user == null;
      case PROJECT -> project == null;
      case TEAM -> labels == null || user == null || project == null;
      case FINGERPRINT -> withoutText;
      case TOOL -> tool == null && (withoutText || labels == null);
      case ORIGIN -> origin() == null && (withoutText || labels == null);
      case STATEMENT -> billedQuery && billing.facts().statementType() == null;
      case TABLE, DATASET -> billedQuery && tablesRead == null;
      case LOCATION, DAY, WRITTEN_TABLE, WRITTEN_DATASET -> false;
    };
  }

  /** Like {@link #lacks(Kind)}, but a team is unknown only if a rule needs what was left out. */
  public boolean lacks(Kind kind, AttributionRules attribution) {
    return lacks(kind) && (kind != Kind.TEAM || !decides(attribution.teams()));
  }

  /** Whether the rules give the same team whatever the source left out. */
  private boolean decides(List<NamingRule> rules) {
    Map<String, String> known = requireNonNullElse(labels, Map.of());
    for (NamingRule rule : rules) {
      if (rule.nameFor(user, project, known) != null) {
        return true;
      }
      LabelMatch label = rule.label();
      // That label is our own, so no source can have left it out.
      boolean labelUnknown =
          labels == null && label != null && !label.key().equals(AttributionRules.KEPT_TEAM_LABEL);
      NamingRule checkable =
          new NamingRule(
              labelUnknown ? "" : rule.name(),
              user == null ? List.of() : rule.users(),
              project == null ? List.of() : rule.projects(),
              labelUnknown ? null : label);
      if (checkable.nameFor(user, project, known) != null) {
        return false;
      }
    }
    return true;
  }

  /** The values of a dimension that a job can have several of; a single null if there is none. */
  List<@Nullable String> sharedValues(Dimension dimension) {
    List<@Nullable String> values = new ArrayList<>();
    requireNonNullElse(tablesRead, List.<String>of())
        .forEach(table -> values.add(dimension.kind() == Kind.DATASET ? dataset(table) : table));
    if (values.isEmpty()) {
      values.add(null);
    }
    return values;
  }

  /**
   * A weight for each of the {@link #sharedValues}. BigQuery reports no bytes per table, so a table
   * of unknown size has an even share, and the others divide the rest by size.
   */
  DoubleStream tableWeights(Map<String, Long> sizes) {
    if (tablesRead == null || tablesRead.size() < 2) {
      return DoubleStream.of(1);
    }
    // An empty table counts as a byte, so that a job on empty tables alone is still shared out.
    ToDoubleFunction<String> size = table -> Math.max(1, sizes.getOrDefault(table, 0L));
    double mean =
        tablesRead.stream().filter(sizes::containsKey).mapToDouble(size).average().orElse(1);
    return tablesRead.stream()
        .mapToDouble(table -> sizes.containsKey(table) ? size.applyAsDouble(table) / mean : 1);
  }

  /** For a label, or one of {@link Dimension#singleValued()}. */
  public @Nullable String value(Dimension dimension, AttributionRules attribution) {
    Kind kind = dimension.kind();
    if (isIdle() && kind != Kind.LOCATION) {
      return IDLE;
    }
    if (kind == Kind.LABEL) {
      return labels == null ? null : labels.get(dimension.labelKey());
    }
    Accessor accessor = ACCESSORS.get(kind);
    if (accessor != null) {
      return accessor.value(this, attribution);
    }
    checkArgument(READ_BY_SQL.contains(kind), "A job group has no one value in %s", dimension);
    return sqlValues.get(kind);
  }

  private @Nullable String statement() {
    BillingFacts facts = billing.facts();
    return facts.statementType() != null ? facts.statementType() : facts.jobType();
  }

  private @Nullable String named(List<NamingRule> rules, @Nullable String otherwise) {
    String name = NamingRule.first(rules, user, project, labels == null ? Map.of() : labels);
    return name != null ? name : otherwise;
  }

  private static String dataset(String table) {
    int dot = table.lastIndexOf('.');
    return dot < 0 ? table : table.substring(0, dot);
  }
}
