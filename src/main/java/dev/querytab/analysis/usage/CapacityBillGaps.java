package dev.querytab.analysis.usage;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.store.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The times at which reservations may have been billed, and whose bill is not collected. */
public final class CapacityBillGaps {
  private static final Memo<CapacityBillGaps> MEMO = new Memo<>(Memo.Lifetime.UNTIL_NEW_FACTS);

  /** A reservation that is absent this long from the edge of its history did not exist there. */
  private static final Duration ABSENCE = Duration.ofDays(1);

  private record Gap(String location, RangeSet<Instant> times) {}

  private final List<Gap> gaps;

  private CapacityBillGaps(List<Gap> gaps) {
    this.gaps = gaps;
  }

  public static CapacityBillGaps of(ReadSession session) {
    return session.summary().hasCapacityBill()
        ? MEMO.get(session, () -> read(session))
        : new CapacityBillGaps(List.of());
  }

  /** In the locations that the filter allows. */
  public RangeSet<Instant> under(Filter filter) {
    RangeSet<Instant> times = TreeRangeSet.create();
    gaps.stream()
        .filter(gap -> filter.allows(Dimension.Kind.LOCATION, gap.location()))
        .forEach(gap -> times.addAll(gap.times()));
    return times;
  }

  private static CapacityBillGaps read(ReadSession session) {
    List<CapacityRange> spans = session.storedInventory().capacitySpans();
    return new CapacityBillGaps(
        session
            .query("analysis/usage/slots-held")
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
      List<CapacityRange> spans, String project, String location) {
    return TreeRangeSet.create(
        spans.stream()
            .filter(
                span ->
                    span.kind() == CapacityRange.Kind.RESERVATIONS
                        && span.project().equals(project)
                        && span.location().equals(location))
            .map(CapacityRange::range)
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
