package dev.querytab.usage;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.ledger.CapacitySpan;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.store.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The times at which reservations may have been billed, and whose bill is not collected. */
public final class BillGaps {
  /** A reservation that is absent this long from the edge of its history did not exist there. */
  private static final Duration ABSENCE = Duration.ofDays(1);

  private record Gap(String location, RangeSet<Instant> times) {}

  private final List<Gap> gaps;

  private BillGaps(List<Gap> gaps) {
    this.gaps = gaps;
  }

  public static BillGaps of(Reading reading) {
    return reading.inventory().hasCapacityBill()
        ? reading.deriveFromFacts(BillGaps.class, BillGaps::read)
        : new BillGaps(List.of());
  }

  /** In the locations that the filter allows. */
  public RangeSet<Instant> under(Filter filter) {
    RangeSet<Instant> times = TreeRangeSet.create();
    gaps.stream()
        .filter(gap -> filter.allows(Dimension.Kind.LOCATION, gap.location()))
        .forEach(gap -> times.addAll(gap.times()));
    return times;
  }

  private static BillGaps read(Reading reading) {
    List<CapacitySpan> spans = reading.storedInventory().capacitySpans();
    return new BillGaps(
        reading
            .query("usage/slots-held")
            .map(
                (row, context) ->
                    gap(
                        collected(spans, row.getString("admin_project"), row.getString("location")),
                        row.getString("location"),
                        Sql.instant(row.getLong("from_us")),
                        Sql.instant(row, "until_us")))
            .list());
  }

  private static RangeSet<Instant> collected(
      List<CapacitySpan> spans, String project, String location) {
    return TreeRangeSet.create(
        spans.stream()
            .filter(
                span ->
                    span.kind() == CapacitySpan.Kind.RESERVATIONS
                        && span.project().equals(project)
                        && span.location().equals(location))
            .map(CapacitySpan::range)
            .toList());
  }

  private static Gap gap(
      RangeSet<Instant> collected, String location, Instant first, @Nullable Instant last) {
    RangeSet<Instant> times = TreeRangeSet.create(collected.complement());
    if (collected.encloses(Range.closedOpen(first.minus(ABSENCE), first))) {
      times.remove(Range.lessThan(first));
    }
    if (last != null && collected.encloses(Range.closedOpen(last, last.plus(ABSENCE)))) {
      times.remove(Range.atLeast(last));
    }
    // With no bill at all, jobs are estimated from their slot time, alike on every day.
    return new Gap(location, collected.isEmpty() ? TreeRangeSet.create() : times);
  }
}
