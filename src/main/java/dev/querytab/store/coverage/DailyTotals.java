package dev.querytab.store.coverage;

import com.google.common.collect.Range;
import dev.querytab.model.time.Period;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** A time range whose jobs retention replaced by daily totals, while this zone was configured. */
public record DailyTotals(Instant fromAt, Instant untilAt, ZoneId zone) {
  public static List<DailyTotals> all(Handle handle) {
    return handle.select("FROM rolled_up_spans").mapTo(DailyTotals.class).list();
  }

  public Range<Instant> time() {
    return Range.closed(fromAt, untilAt);
  }

  public boolean overlaps(Period period) {
    return time().isConnected(period.range()) && !time().intersection(period.range()).isEmpty();
  }

  /** The totals are split at midnight in their own zone, in the invoice's and in UTC. */
  public boolean isExactIn(ZoneId other) {
    return Stream.of(zone, Period.INVOICE_ZONE, ZoneOffset.UTC)
        .anyMatch(exact -> exact.getRules().equals(other.getRules()));
  }
}
