package dev.querytab.store.coverage;

import com.google.common.collect.Range;
import dev.querytab.model.time.Period;
import dev.querytab.store.Sql;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** A time whose jobs retention has summed by the day, while this zone was configured. */
public record DailyTotals(Range<Instant> time, ZoneId zone) {
  public static List<DailyTotals> all(Handle handle) {
    return handle
        .createQuery(Sql.file("coverage/rolled-up-spans"))
        .map(
            (row, context) ->
                new DailyTotals(
                    Range.closed(
                        Sql.instant(row.getLong("from_us")), Sql.instant(row.getLong("until_us"))),
                    ZoneId.of(row.getString("zone"))))
        .list();
  }

  public boolean overlaps(Period period) {
    return time.isConnected(period.range()) && !time.intersection(period.range()).isEmpty();
  }

  /** The sums break at midnight in three zones. */
  public boolean isExactIn(ZoneId other) {
    return Stream.of(zone, Period.INVOICE_ZONE, ZoneOffset.UTC)
        .anyMatch(exact -> exact.getRules().equals(other.getRules()));
  }
}
