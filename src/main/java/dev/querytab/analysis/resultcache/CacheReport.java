package dev.querytab.analysis.resultcache;

import dev.querytab.analysis.spend.Amounts;
import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the result cache served a filter's successful SELECTs.
 *
 * @param saved an estimate of what the hits would have cost; null if no hit could be valued
 * @param unvaluedHits hits left out of that estimate, for lack of a priced run of their query
 * @param misses of queries that had run before, costliest first
 * @param firstRuns misses of new queries, which no cache could have answered
 * @param uncheckedMisses misses without query text
 * @param hitsKnown false if most of the hits that may pass the filter cannot be traced to a query
 * @param untracedHits those hits, which are not counted
 */
public record CacheReport(
    long queries,
    long hits,
    @Nullable BigDecimal saved,
    long unvaluedHits,
    List<Misses> misses,
    long firstRuns,
    long uncheckedMisses,
    boolean hitsKnown,
    long untracedHits) {

  /**
   * Repeated misses for one reason. The cost is null if none could be priced. The culprit is the
   * function or table behind them, if it is just one.
   */
  public record Misses(
      CacheMissReason reason,
      long jobs,
      @Nullable BigDecimal cost,
      long unpricedJobs,
      @Nullable String culprit) {}

  /**
   * The hits and misses of one user or one query.
   *
   * @param hitRate null for a query, if most hits cannot be traced to one
   * @param mainReason the reason for the costliest of its repeated misses
   * @param culprit the function or table behind that reason, if there is one
   */
  public record Line(
      @Nullable String key,
      String name,
      long queries,
      long hits,
      @Nullable Double hitRate,
      long repeatedMisses,
      @Nullable BigDecimal repeatedCost,
      @Nullable CacheMissReason mainReason,
      @Nullable String culprit) {}

  public @Nullable Double hitRate() {
    return queries == 0 || !hitsKnown ? null : (double) hits / queries;
  }

  /** Null if no repeated miss could be priced, or no miss could be checked. */
  public @Nullable BigDecimal repeatedCost() {
    if (misses.isEmpty()) {
      return queries == 0 || (uncheckedMisses > 0 && firstRuns == 0) ? null : BigDecimal.ZERO;
    }
    return Amounts.sumOrNull(misses, Misses::cost);
  }

  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (queries == 0) {
      notes.add(
          "Could not check: there are no successful SELECTs here with both statement_type and cache_hit.");
    }
    if (uncheckedMisses > 0) {
      notes.add(
          "Could not check why %s missed, because the query text or the single runs are not stored."
              .formatted(Formats.count(uncheckedMisses, "query")));
    }
    if (untracedHits > 0) {
      notes.add(
          "Could not tell which query or table %s answered: BigQuery names no tables for a hit, so it takes the text and an earlier run."
              .formatted(Formats.count(untracedHits, "hit")));
    }
    if (unvaluedHits > 0) {
      notes.add(
          "The saving leaves out %s with no priced run of the same query to go by."
              .formatted(Formats.count(unvaluedHits, "hit")));
    }
    long unpriced = misses.stream().mapToLong(Misses::unpricedJobs).sum();
    if (unpriced > 0) {
      notes.add("The cost of misses leaves out " + Formats.count(unpriced, "unpriced job") + ".");
    }
    return notes;
  }
}
