package dev.querytab.rows;

import com.google.common.collect.Range;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.InputException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the exported_ columns of our own queries say of the rows that they come with. */
public final class ExportClaim implements Consumer<Row> {
  private record Claim(
      @Nullable Long rows, @Nullable Instant from, @Nullable Instant until, @Nullable Instant at) {}

  /** Where bq stops unless told otherwise, and the LIMIT that the console suggests. */
  public static final Set<Long> USUAL_LIMITS = Set.of(100L, 1000L);

  private Claim claim = new Claim(null, null, null, null);
  private long rows;

  @Override
  public void accept(Row row) {
    Claim next =
        new Claim(
            row.count(Column.EXPORTED_ROWS),
            row.time(Column.EXPORTED_FROM),
            row.time(Column.EXPORTED_UNTIL),
            row.time(Column.EXPORTED_AT));
    if (rows++ > 0 && !next.equals(claim)) {
      throw new InputException(
          "its exported_ columns differ from those above. Import each export as a file of its own");
    }
    claim = next;
  }

  /** Some of the rows would pass for all, and give too low a figure. */
  public void refuseIfCut() {
    Long found = claim.rows();
    if (found != null && found != rows) {
      throw new InputException(
          "has "
              + Formats.count(rows, "row")
              + ", but its query found "
              + Formats.count(found)
              + ". Export them all into one file, giving bq --max_rows");
    }
    if (found == null && USUAL_LIMITS.contains(rows)) {
      throw new InputException(
          "has exactly "
              + Formats.count(rows)
              + " rows, so it may have been cut off. Export it without a LIMIT, giving bq --max_rows");
    }
  }

  /** Null unless the rows say that they are all that their query found. */
  public @Nullable Instant exportedAt() {
    return claim.rows() == null ? null : claim.at();
  }

  /**
   * The time asked for, if the rows state it. Where that runs on past what the view can have had,
   * it is cut at a whole unit.
   */
  public @Nullable Range<Instant> window(ChronoUnit unit) {
    Instant from = claim.from();
    Instant until = claim.until();
    Instant at = exportedAt();
    if (from == null || until == null || at == null) {
      return null;
    }
    Instant settled = at.minus(TimeRanges.VIEW_LAG);
    return TimeRanges.between(from, until.isAfter(settled) ? settled.truncatedTo(unit) : until);
  }
}
