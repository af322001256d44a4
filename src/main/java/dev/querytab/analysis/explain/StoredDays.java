package dev.querytab.analysis.explain;

import com.google.common.collect.Range;
import dev.querytab.analysis.spend.DaySpend;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.storagecost.StorageCosts;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.Memo;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.StoreSummary;
import dev.querytab.model.time.Period;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Optional;

/** The days from the store's first data to its last, which limit every figure for a month. */
public final class StoredDays {
  private static final Memo<Optional<Range<LocalDate>>> DAYS_WITH_SIZES =
      new Memo<>(Memo.Lifetime.UNTIL_NEW_FACTS);

  private StoredDays() {}

  /** Counts jobs, reservations, table sizes, and time that is known to have had no jobs. */
  public static Optional<Range<LocalDate>> of(ReadSession session, ZoneId zone) {
    StoreSummary summary = session.summary();
    Optional<Range<LocalDate>> sizes =
        DAYS_WITH_SIZES.get(session, new StorageCosts(session)::extent);
    if (!summary.hasJobs()) {
      return sizes;
    }
    Range<Instant> known =
        summary.collectedRanges().stream()
            .filter(collected -> collected.scope().isStated() && !collected.range().isEmpty())
            .map(collected -> Range.closed(collected.from(), collected.until().minusNanos(1)))
            .reduce(Range.closed(summary.oldest(), summary.newest()), Range::span);
    LocalDate last = LocalDate.ofInstant(known.upperEndpoint(), zone);
    Range<LocalDate> jobs = Range.closed(LocalDate.ofInstant(known.lowerEndpoint(), zone), last);
    Range<LocalDate> both = sizes.map(jobs::span).orElse(jobs);
    // A snapshot's day is UTC, so it can be one ahead of the jobs that were collected with it.
    return Optional.of(
        both.upperEndpoint().equals(last.plusDays(1))
            ? Range.closed(both.lowerEndpoint(), last)
            : both);
  }

  /** For the spend of a month so far: whether the data ends before the month does. */
  public static boolean endsWithinMonth(Spend soFar) {
    Period period = soFar.filter().period();
    DaySpend last = soFar.days().get(soFar.days().size() - 1);
    return period.length() < period.to().lengthOfMonth()
        || (last.extent() == Coverage.Extent.PARTIAL
            && of(soFar.session(), period.zone())
                .filter(days -> days.upperEndpoint().equals(last.day()))
                .isPresent());
  }

  /** Whether a month or budget term that ends on this day is past, even if it has gaps. */
  public static boolean isOver(Spend soFar, LocalDate end) {
    Period period = soFar.filter().period();
    return period.to().equals(end)
        && (soFar.isComplete()
            || of(soFar.session(), period.zone())
                .filter(days -> days.upperEndpoint().isAfter(end))
                .isPresent());
  }

  /** The period as far as the data goes; its first day if the data ends before that. */
  public static Period soFar(ReadSession session, Period whole) {
    LocalDate last = of(session, whole.zone()).map(Range::upperEndpoint).orElse(whole.from());
    return last.isAfter(whole.to())
        ? whole
        : new Period(whole.from(), whole.contains(last) ? last : whole.from(), whole.zone());
  }
}
