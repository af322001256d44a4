package dev.querytab.analysis.resultcache;

import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The cache's record over successful SELECTs.
 *
 * @param saved an estimate of what the hits would have cost; null if no hit could be valued
 * @param unvaluedHits hits with no priced run to be valued by, which are not in that estimate
 * @param misses of queries that had run before, costliest first
 * @param firstRuns misses of queries that had not, which no cache could have answered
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
   * Repeated misses for one reason.
   *
   * @param cost null if none could be priced
   * @param culprit the function or table behind them, if it is just one
   */
  public record Misses(
      CacheMissReason reason,
      long jobs,
      @Nullable BigDecimal cost,
      long unpricedJobs,
      @Nullable String culprit) {}

  /**
   * One user's or one query's record.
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

  /**
   * Null if there were repeated misses and none could be priced, or if none could be looked for.
   */
  public @Nullable BigDecimal repeatedCost() {
    if (misses.isEmpty()) {
      return queries == 0 || (uncheckedMisses > 0 && firstRuns == 0) ? null : BigDecimal.ZERO;
    }
    return misses.stream()
        .map(Misses::cost)
        .filter(Objects::nonNull)
        .reduce(BigDecimal::add)
        .orElse(null);
  }

  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (queries == 0) {
      notes.add(
          "Could not check: there are no successful SELECTs here with both statement_type and cache_hit.");
    }
    if (uncheckedMisses > 0) {
      notes.add(
          "Could not check why "
              + Formats.count(uncheckedMisses, "query")
              + " missed, for want of the query text or of single runs.");
    }
    if (untracedHits > 0) {
      notes.add(
          "Could not tell which query or table "
              + Formats.count(untracedHits, "hit")
              + " answered: BigQuery names no tables for a hit, so it takes the text and an earlier run.");
    }
    if (unvaluedHits > 0) {
      notes.add(
          "The saving leaves out "
              + Formats.count(unvaluedHits, "hit")
              + " with no priced run of the same query to go by.");
    }
    long unpriced = misses.stream().mapToLong(Misses::unpricedJobs).sum();
    if (unpriced > 0) {
      notes.add("The cost of misses leaves out " + Formats.count(unpriced, "unpriced job") + ".");
    }
    return notes;
  }
}
