package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.config.AttributionRules;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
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
 * All that some jobs have in common, which is all but their time and size.
 *
 * @param labels null if they were not exported
 * @param tablesRead likewise
 * @param cacheMiss why the job missed the cache, as usage/cache-misses.sql names it; null if it is
 *     not a repeated miss, or that was not asked for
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
    @Nullable String origin,
    @Nullable String cacheMiss) {

  /** The key, in every dimension but location and day, of slots that were billed and not used. */
  public static final String IDLE = Condition.IDLE;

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
        IDLE,
        null);
  }

  /** As tools.yaml names the tool. */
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

  /** Whether the jobs may have a value in the dimension that their source left out. */
  public boolean lacks(Dimension.Kind kind) {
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
      case ORIGIN -> origin == null && (withoutText || labels == null);
      case STATEMENT -> billedQuery && billing.facts().statementType() == null;
      case TABLE, DATASET -> billedQuery && tablesRead == null;
      case LOCATION, DAY, WRITTEN_TABLE, WRITTEN_DATASET -> false;
    };
  }

  /** As above, but a team is unknown only if a rule asks about what was left out. */
  public boolean lacks(Dimension.Kind kind, AttributionRules attribution) {
    return lacks(kind) && (kind != Dimension.Kind.TEAM || !settles(attribution.teams()));
  }

  private boolean settles(List<NamingRule> rules) {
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

  /** The values of a dimension that a job can have several of; a single null if it has none. */
  List<@Nullable String> sharedValues(Dimension dimension) {
    List<@Nullable String> values = new ArrayList<>();
    requireNonNullElse(tablesRead, List.<String>of())
        .forEach(
            table ->
                values.add(dimension.kind() == Dimension.Kind.DATASET ? dataset(table) : table));
    if (values.isEmpty()) {
      values.add(null);
    }
    return values;
  }

  /**
   * One for each of its shared values. BigQuery reports no bytes per table, so a table of unknown
   * size has an even share, and the others divide the rest by size.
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

  public @Nullable String value(Dimension dimension, AttributionRules attribution) {
    BillingFacts facts = billing.facts();
    if (isIdle() && dimension.kind() != Dimension.Kind.LOCATION) {
      return IDLE;
    }
    return switch (dimension.kind()) {
      case USER -> user;
      case ACCOUNT -> user == null ? null : Accounts.isService(user) ? "service" : "person";
      case TEAM -> named(attribution.teams(), null);
      case LABEL -> labels == null ? null : labels.get(dimension.labelKey());
      case FINGERPRINT -> query == null ? null : query.fingerprint();
      case PROJECT -> project;
      case LOCATION -> facts.location();
      case TOOL -> named(attribution.toolRules(), tool);
      case ORIGIN -> origin;
      case STATEMENT -> facts.statementType() != null ? facts.statementType() : facts.jobType();
      case WRITTEN_TABLE -> destination;
      case WRITTEN_DATASET -> destination == null ? null : dataset(destination);
      case DAY, TABLE, DATASET ->
          throw new IllegalArgumentException("A profile has no one value in " + dimension);
    };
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
