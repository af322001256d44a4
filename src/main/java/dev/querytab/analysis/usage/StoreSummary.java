package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.BillingFacts;
import dev.querytab.pricing.ModelFamily;
import dev.querytab.pricing.Pricing;
import dev.querytab.store.Sql;
import dev.querytab.store.billing.CatalogPrices;
import dev.querytab.store.capacity.CapacityFacts;
import dev.querytab.store.coverage.CollectedRange;
import dev.querytab.store.coverage.CollectedRanges;
import dev.querytab.store.coverage.DailyTotals;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * The few small things about a store that nearly every answer needs.
 *
 * @param oldest when the oldest finished job ended, or now if there is none
 * @param billingClasses at the newest prices, and with reservations priced by slot time
 * @param unfinished when each job that was last seen unfinished began
 * @param reservationUnknown by hour, the queries that may or may not have run in a reservation
 * @param jobFailures a sentence for each source whose jobs could not be collected last time
 */
public record StoreSummary(
    boolean hasJobs,
    Instant oldest,
    Instant newest,
    RateTable tariff,
    Map<Integer, BillingClass> billingClasses,
    List<CollectedRange> spans,
    List<CapacityRange> capacitySpans,
    List<DailyTotals> dailyTotals,
    List<Instant> unfinished,
    Map<Instant, Long> reservationUnknown,
    List<String> jobFailures,
    List<String> storageFailures) {

  static StoreSummary read(Handle handle, Pricing pricing, Clock clock) {
    RateTable tariff = new RateTable(pricing, CatalogPrices.all(handle));
    Optional<Range<Instant>> extent =
        handle
            .createQuery(Sql.file("analysis/usage/extent"))
            .map(
                (row, context) ->
                    Sql.instant(row, "oldest_us") == null
                        ? Optional.<Range<Instant>>empty()
                        : Optional.of(
                            Range.closed(
                                Sql.instant(row.getLong("oldest_us")),
                                Sql.instant(row.getLong("newest_us")))))
            .one();
    Range<Instant> known = extent.orElseGet(() -> Range.singleton(clock.instant()));
    Map<Boolean, List<String>> failures =
        handle
            .createQuery(Sql.file("analysis/usage/collection-failures"))
            .map((row, context) -> Map.entry(row.getBoolean("of_jobs"), row.getString("sentence")))
            .collect(
                Collectors.groupingBy(
                    Map.Entry::getKey,
                    Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    return new StoreSummary(
        extent.isPresent(),
        known.lowerEndpoint(),
        known.upperEndpoint(),
        tariff,
        handle
            .createQuery(Sql.file("analysis/usage/billing-classes"))
            .map(
                (row, context) ->
                    Map.entry(
                        row.getInt("billing_class"),
                        tariff.of(facts(row), Instant.MAX, RateTable.Share.NONE)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue)),
        CollectedRanges.all(handle),
        CapacityFacts.spans(handle),
        DailyTotals.all(handle),
        handle
            .createQuery(Sql.file("analysis/usage/unfinished"))
            .mapTo(long.class)
            .map(Sql::instant)
            .list(),
        handle
            .createQuery(Sql.file("analysis/usage/unknown-reservations"))
            .map(
                (row, context) ->
                    Map.entry(Sql.instant(row.getLong("hour_us")), row.getLong("jobs")))
            .collectToMap(Map.Entry::getKey, Map.Entry::getValue),
        failures.getOrDefault(true, List.of()),
        failures.getOrDefault(false, List.of()));
  }

  public BillingClass billingClass(int id) {
    return requireNonNull(billingClasses.get(id));
  }

  public boolean hasCapacityBill() {
    return capacitySpans.stream().anyMatch(span -> span.kind() == CapacityRange.Kind.RESERVATIONS);
  }

  /** Whether the hour at which each of the period's jobs ran is still known. */
  public boolean knowsHoursOf(Period period) {
    return dailyTotals.stream().noneMatch(totals -> totals.overlaps(period));
  }

  public long unfinishedIn(Period period) {
    return unfinished.stream().filter(period.range()).count();
  }

  public long reservationUnknownIn(Period period) {
    return reservationUnknown.entrySet().stream()
        .filter(hour -> period.range().contains(hour.getKey()))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  private static BillingFacts facts(ResultSet row) throws SQLException {
    String training = row.getString("training");
    return new BillingFacts(
        row.getString("location"),
        row.getString("job_type"),
        row.getString("statement_type"),
        row.getString("reservation"),
        row.getString("edition"),
        row.getString("error_reason"),
        Sql.flag(row, "cache_hit"),
        Sql.flag(row, "any_bytes"),
        Sql.flag(row, "any_slots"),
        training == null ? null : ModelFamily.valueOf(training),
        row.getBoolean("calls_service"));
  }
}
