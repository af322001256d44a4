package dev.querytab.analysis.explain;

import com.google.common.collect.Comparators;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.storagecost.StorageCosts;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The whole cost of a filter, compute and storage, as far as the data goes. For a month it is the
 * showback's total.
 *
 * @param period the filter's, up to the last day with any data
 * @param storage null if it is unknown, or if the filter cannot apply to storage
 * @param estimated whether any of it is an estimate
 * @param missingDays the days whose jobs are not collected
 * @param storageNotes where the cost of storage comes from, and which projects it lacks
 */
public record Bill(
    Period period,
    Totals compute,
    @Nullable BigDecimal storage,
    boolean estimated,
    long missingDays,
    long daysWithoutStorage,
    long unpricedDatasets,
    List<String> storageNotes) {

  public static Bill of(Spend spend) {
    ReadSession session = spend.session();
    Filter filter = spend.filter().withDaysAsPeriod();
    Period period = StoredDays.soFar(session, filter.period());
    Totals compute = spend.total();
    long missingDays = Math.max(0, period.length() - spend.daysWithData());
    Filter stored = withinStoredMonths(session, period).map(filter::during).orElse(null);
    StorageCosts costs = new StorageCosts(session);
    StorageCosts.Total storage = stored == null ? null : costs.total(stored).orElse(null);
    if (stored == null || storage == null) {
      return new Bill(period, compute, null, compute.estimated(), missingDays, 0, 0, List.of());
    }
    List<String> notes = new ArrayList<>();
    costs.withoutSizes(stored, spend.projects()).ifPresent(notes::add);
    notes.add("Storage is " + costs.basis(stored) + ".");
    return new Bill(
        period,
        compute,
        storage.cost(),
        compute.estimated() || storage.estimated(),
        missingDays,
        period.length() - storage.days(),
        costs.unpriced(stored),
        notes);
  }

  /** As in the showback, no storage is estimated for a month before the first with any data. */
  private static Optional<Period> withinStoredMonths(ReadSession session, Period period) {
    return StoredDays.of(session, period.zone())
        .filter(days -> !period.from().isAfter(days.upperEndpoint()))
        .map(days -> Comparators.max(period.from(), days.lowerEndpoint().withDayOfMonth(1)))
        .filter(period::contains)
        .map(from -> new Period(from, period.to(), period.zone()));
  }

  /** Null if compute is unknown; compute alone if storage is. */
  public @Nullable BigDecimal total() {
    BigDecimal cost = compute.cost();
    return cost == null || storage == null ? cost : cost.add(storage);
  }

  /** Whether some of the period's days or datasets are not in the total. */
  public boolean hasGaps() {
    return missingDays > 0 || daysWithoutStorage > 0 || unpricedDatasets > 0;
  }
}
