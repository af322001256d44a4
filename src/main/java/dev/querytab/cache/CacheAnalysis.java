package dev.querytab.cache;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.usage.Names;
import dev.querytab.usage.Reading;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sets each SELECT of a filter against the runs before it. */
public final class CacheAnalysis {
  /** How far back a run counts as "before". It covers a monthly report. */
  private static final int LOOKBACK_DAYS = 32;

  private record Outcome(
      String name,
      long jobs,
      @Nullable BigDecimal cost,
      long unpricedJobs,
      @Nullable BigDecimal saved,
      long unvalued) {}

  private final Reading reading;

  public CacheAnalysis(Reading reading, Filter filter) {
    this.reading = reading;
    reading.update("cache/outcomes", filter).bind("lookbackDays", LOOKBACK_DAYS).execute();
  }

  public CacheReport report() {
    Map<String, Outcome> outcomes = new LinkedHashMap<>();
    reading
        .query("cache/by-outcome")
        .map(
            (row, context) ->
                new Outcome(
                    row.getString("outcome"),
                    row.getLong("jobs"),
                    reading.money(row, "cost_units"),
                    row.getLong("unpriced_jobs"),
                    reading.money(row, "saved_units"),
                    row.getLong("unvalued_hits")))
        .forEach(outcome -> outcomes.put(outcome.name(), outcome));
    long queries = outcomes.values().stream().mapToLong(Outcome::jobs).sum();
    Outcome none = new Outcome("", 0, null, 0, queries == 0 ? null : BigDecimal.ZERO, 0);
    Outcome hits = requireNonNullElse(outcomes.remove("HIT"), none);
    Outcome firstRuns = requireNonNullElse(outcomes.remove("FIRST_RUN"), none);
    Outcome unchecked = requireNonNullElse(outcomes.remove("UNCHECKED"), none);
    List<CacheReport.Misses> misses =
        outcomes.values().stream()
            .map(
                outcome ->
                    new CacheReport.Misses(
                        MissReason.valueOf(outcome.name()),
                        outcome.jobs(),
                        outcome.cost(),
                        outcome.unpricedJobs()))
            .toList();
    return new CacheReport(
        queries,
        hits.jobs(),
        hits.saved(),
        hits.unvalued(),
        misses,
        firstRuns.jobs(),
        unchecked.jobs());
  }

  /** Costliest repeated misses first. */
  public List<CacheReport.Line> byUser(int limit) {
    return lines(Dimension.Kind.USER.dimension(), "user_email", limit);
  }

  /** Costliest repeated misses first. */
  public List<CacheReport.Line> byQuery(int limit) {
    return lines(Dimension.Kind.FINGERPRINT.dimension(), "fingerprint", limit);
  }

  private List<CacheReport.Line> lines(Dimension dimension, String column, int limit) {
    Names names = new Names(reading);
    List<Supplier<CacheReport.Line>> unnamed =
        reading
            .query("cache/by-key")
            .define("key", column)
            .bind("rows", limit)
            .<Supplier<CacheReport.Line>>map(
                (row, context) -> {
                  String key = names.key(dimension, row.getObject("key"));
                  long queries = row.getLong("queries");
                  long hits = row.getLong("hits");
                  long repeats = row.getLong("repeats");
                  BigDecimal cost = reading.money(row, "repeat_units");
                  String reason = row.getString("main_reason");
                  String culprit = row.getString("culprit");
                  return () ->
                      new CacheReport.Line(
                          key,
                          names.of(dimension, key),
                          queries,
                          hits,
                          repeats,
                          cost,
                          reason == null ? null : MissReason.valueOf(reason),
                          culprit);
                })
            .list();
    return unnamed.stream().map(Supplier::get).toList();
  }
}
