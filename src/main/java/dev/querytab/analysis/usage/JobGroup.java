package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension.Kind;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What some jobs have in common: everything that they are priced, grouped or filtered by, except
 * their time and the labels that have very many values.
 *
 * @param values in the dimensions of {@link Dimension#singleValued()}, without the nulls
 * @param labels null if they were not exported
 * @param tablesRead null if they were not exported
 * @param tool as found when the jobs came in, before the user's rules
 * @param cacheMiss why the jobs missed the cache, as cache-misses.sql names it; null if they are
 *     not repeated misses
 */
public record JobGroup(
    JobKind kind,
    Map<Kind, String> values,
    @Nullable Map<String, String> labels,
    @Nullable List<String> tablesRead,
    @Nullable Query query,
    @Nullable String tool,
    @Nullable String cacheMiss) {

  /** The value, in every dimension but location and day, of slots that were billed and not used. */
  public static final String IDLE = Condition.IDLE;

  /** The tool of the jobs that Google runs to refresh a materialized view, from tools.yaml. */
  public static final String VIEW_REFRESH = "Materialized view refresh";

  /**
   * What the jobs ran.
   *
   * @param name the one by which people know it
   * @param cacheCulprit the function or table that keeps it out of the cache
   */
  public record Query(String fingerprint, String name, @Nullable String cacheCulprit) {}

  public BillingClass billing() {
    return kind.billing();
  }

  public @Nullable String fingerprint() {
    return values.get(Kind.FINGERPRINT);
  }

  public @Nullable String project() {
    return values.get(Kind.PROJECT);
  }

  public @Nullable String user() {
    return values.get(Kind.USER);
  }

  public @Nullable String team() {
    return values.get(Kind.TEAM);
  }

  public String workload() {
    return requireNonNull(values.get(Kind.WORKLOAD));
  }

  /** The dbt model, dashboard or DAG that the jobs ran for. */
  public @Nullable String origin() {
    return values.get(Kind.ORIGIN);
  }

  public @Nullable String destination() {
    return isIdle() ? null : values.get(Kind.WRITTEN_TABLE);
  }

  public boolean lacks(Kind dimension) {
    return kind.lacks(dimension);
  }

  public boolean isViewRefresh() {
    return VIEW_REFRESH.equals(tool);
  }

  public boolean isIdle() {
    return kind.isIdle();
  }
}
