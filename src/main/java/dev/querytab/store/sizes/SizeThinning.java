package dev.querytab.store.sizes;

import com.google.common.collect.Comparators;
import dev.querytab.store.Sql;
import java.time.LocalDate;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/**
 * Keeps a large estate's history of sizes small. Of a table that keeps changing, only each month's
 * last size is kept after five weeks. The days on which it existed, and its dataset's daily sums,
 * stay exact, so no cost changes.
 */
final class SizeThinning {
  /** About 100 MB. A smaller history is kept whole. */
  static final long FROM_ROWS = 3_000_000;

  private static final int DETAILED_DAYS = 35;

  private record Extent(long sizes, LocalDate thinnedUntil, LocalDate newest) {}

  private SizeThinning() {}

  /** Does at most a month's rows, so that no write takes long, and only once a week is due. */
  static void advance(Handle handle, long fromRows) {
    Extent extent = handle.select(Sql.file("sizes/extent")).mapTo(Extent.class).one();
    if (extent.sizes() < fromRows) {
      return;
    }
    LocalDate month = extent.thinnedUntil().withDayOfMonth(1);
    LocalDate due = extent.newest().minusDays(DETAILED_DAYS);
    if (!due.isBefore(extent.thinnedUntil().plusWeeks(1))) {
      Sql.run(
          handle,
          "sizes/thin",
          Map.of(
              "<from>", literal(month),
              "<until>", literal(Comparators.min(due, month.plusMonths(1))),
              "<detailedDays>", String.valueOf(DETAILED_DAYS)));
    }
  }

  private static String literal(LocalDate day) {
    return "DATE '" + day + "'";
  }
}
