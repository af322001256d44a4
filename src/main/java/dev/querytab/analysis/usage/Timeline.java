package dev.querytab.analysis.usage;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * The sums under some conditions, by quarter-hour and kind of job. A page asks for many totals of
 * overlapping times, so each time is read once. Its size depends on the time alone.
 */
final class Timeline {
  private record Cell(long kind, JobSums sums) {}

  private final ReadSession session;
  private final RangeSet<Instant> loaded = TreeRangeSet.create();
  private final NavigableMap<Long, List<Cell>> quarters = new TreeMap<>();

  Timeline(ReadSession session) {
    this.session = session;
  }

  /** The rows must always have the same conditions, but for their time and their kinds. */
  void forEach(UsageRows rows, Usage.QuarterHourVisitor visitor) {
    load(rows);
    for (Range<Instant> window : rows.windows().asRanges()) {
      long until = Quarters.of(window.upperEndpoint());
      for (var quarter : quarters.subMap(Quarters.of(window.lowerEndpoint()), until).entrySet()) {
        Consumer<JobSums> receiver = null;
        for (Cell cell : quarter.getValue()) {
          if (rows.hasKind(cell.kind)) {
            receiver = receiver == null ? visitor.at(Quarters.start(quarter.getKey())) : receiver;
            receiver.accept(cell.sums);
          }
        }
      }
    }
  }

  private void load(UsageRows rows) {
    RangeSet<Instant> missing = TreeRangeSet.create(rows.windows());
    missing.removeAll(loaded);
    if (missing.isEmpty()) {
      return;
    }
    UsageRows wanted = rows.during(missing).ofKinds(null);
    String keys = "SELECT CAST(quarter AS BIGINT), CAST(kind AS BIGINT), ";
    NavigableMap<Long, List<Cell>> found = new TreeMap<>();
    session.forEachRow(
        rows.onJobs().isEmpty() && rows.onTables().isEmpty()
            ? keys + "jobs, bytes, slot_ms, charge FROM derived.totals WHERE " + wanted.time()
            : keys + JobSums.COLUMNS + " FROM " + wanted.jobs() + " GROUP BY quarter, kind",
        row ->
            found
                .computeIfAbsent(row.number(0), quarter -> new ArrayList<>())
                .add(new Cell(row.number(1), session.sums(row, 1))));
    // In a fixed order, since sums of doubles, and the free tier, depend on it.
    found.values().forEach(cells -> cells.sort(Comparator.comparingLong(Cell::kind)));
    quarters.putAll(found);
    loaded.addAll(missing);
  }
}
