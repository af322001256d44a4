package dev.querytab.analysis.storagecost;

import com.google.common.collect.Range;
import dev.querytab.analysis.spend.Amounts;
import dev.querytab.analysis.storagecost.StorageCharge.Source;
import dev.querytab.analysis.usage.Memo;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What storage cost day by day: from Google's usage history, or else from snapshots. */
public record StorageCosts(ReadSession session) {
  private static final Memo<List<List<StorageCharge>>> MONTHS =
      new Memo<>(Memo.Lifetime.UNTIL_NEW_FACTS, 6);

  /** Every dataset's charge on the day. Empty if no storage is known. */
  public List<StorageCharge> on(LocalDate day) {
    YearMonth month = YearMonth.from(day);
    return MONTHS
        .get(session, month, () -> StorageMonth.load(session, month))
        .get(day.getDayOfMonth() - 1);
  }

  /** From the first day with a record of any kind to the last. */
  public Optional<Range<LocalDate>> extent() {
    return session.query("analysis/storagecost/extent").mapTo(LocalDate.class).list().stream()
        .map(Range::singleton)
        .reduce(Range::span);
  }

  /** The cost from the first of the month through this day; null as for {@link #costOn}. */
  public @Nullable BigDecimal accrued(Filter filter, LocalDate through) {
    return cost(filter, through.withDayOfMonth(1), through);
  }

  /** One day's cost, of what could be priced; null if nothing could, or passes the filter. */
  public @Nullable BigDecimal costOn(Filter filter, LocalDate day) {
    return cost(filter, day, day);
  }

  /** How many datasets are not wholly in the cost of the filter's days. */
  public long unpriced(Filter filter) {
    return passing(filter, filter.period().days()).stream()
        .filter(charge -> charge.monthly() == null)
        .map(StorageCharge::name)
        .distinct()
        .count();
  }

  /** A note naming those of the projects that have no sizes, if other projects have some. */
  public Optional<String> withoutSizes(Filter filter, List<String> projects) {
    Set<@Nullable String> sized = new HashSet<>();
    passing(filter, filter.period().days()).forEach(charge -> sized.add(charge.project()));
    List<String> lacking = projects.stream().filter(project -> !sized.contains(project)).toList();
    boolean someDatasets = !filter.allows(Dimension.Kind.DATASET, null);
    return sized.isEmpty() || sized.contains(null) || someDatasets || lacking.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "There are jobs but no table sizes for %s, so any storage there is not in the total."
                .formatted(Formats.some(lacking)));
  }

  /** Both days are of one month. */
  private @Nullable BigDecimal cost(Filter filter, LocalDate from, LocalDate through) {
    List<LocalDate> days = from.datesUntil(through.plusDays(1)).toList();
    BigDecimal monthly = Amounts.sumOrNull(passing(filter, days), StorageCharge::monthly);
    return monthly == null ? null : StorageCharge.perDay(monthly, YearMonth.from(through));
  }

  /** Where the figures come from, in words that follow "Storage is". */
  public String basis(Filter filter) {
    int measured = 0;
    int partly = 0;
    Set<Source> sources = EnumSet.noneOf(Source.class);
    for (LocalDate day : filter.period().days()) {
      Set<Source> ofDay = EnumSet.noneOf(Source.class);
      passing(filter, List.of(day)).forEach(charge -> ofDay.add(charge.source()));
      ofDay.remove(Source.NONE);
      measured += ofDay.equals(Set.of(Source.USAGE)) ? 1 : 0;
      partly += ofDay.contains(Source.USAGE) ? 1 : 0;
      sources.addAll(ofDay);
    }
    if (sources.isEmpty()) {
      return Formats.UNKNOWN;
    }
    String history = "from Google's daily usage history";
    String estimate =
        "estimated from "
            + (!sources.contains(Source.NEAREST_USAGE)
                ? "daily snapshots"
                : sources.contains(Source.SNAPSHOT)
                    ? "snapshots and the nearest day's usage"
                    : "the nearest day's usage");
    if (partly == 0) {
      return estimate;
    }
    String days =
        measured == filter.period().length()
            ? ""
            : partly > measured
                ? " where we have it"
                : " for " + measured + " of " + Formats.count(filter.period().length(), "day");
    return history + days + (sources.size() == 1 ? "" : ", and otherwise " + estimate);
  }

  private List<StorageCharge> passing(Filter filter, List<LocalDate> days) {
    if (!StorageHistory.appliesTo(filter)) {
      return List.of();
    }
    return days.stream().flatMap(day -> on(day).stream()).filter(it -> it.passes(filter)).toList();
  }
}
