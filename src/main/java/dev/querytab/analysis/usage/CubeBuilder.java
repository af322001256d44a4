package dev.querytab.analysis.usage;

import com.google.common.collect.Range;
import dev.querytab.config.Settings;
import dev.querytab.model.format.Json;
import dev.querytab.store.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBReadableVector;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Loads days from the store into a cube, and reuses them in the next cube. Not thread-safe. */
final class CubeBuilder {
  /** Few enough days that DuckDB can sort their jobs in memory. */
  private static final int DAYS_AT_ONCE = 16;

  /**
   * How many days back a job can change the shares of the capacity bill: its longest run, in whole
   * days.
   */
  private static final long DAYS_SHARING_A_BILL = CapacityBill.LONGEST_RUN.toDays() + 2;

  private final Settings settings;
  private final boolean withCacheMisses;
  private final Set<String> requiredLabels;
  private final JobGroupReader groups = new JobGroupReader();
  private final Set<String> omittedLabels = new TreeSet<>();
  private final NavigableMap<Long, Cube.Day> days = new TreeMap<>();
  private final Set<Long> loaded = new HashSet<>();
  private TableSizes sizes = new TableSizes();
  private @Nullable Cube cube;
  private boolean anyBill;

  /**
   * Labels with a new value for each run would make a group of each job, so are left out unless
   * required.
   */
  CubeBuilder(Settings settings, boolean withCacheMisses, Set<String> requiredLabels) {
    this.settings = settings;
    this.withCacheMisses = withCacheMisses;
    this.requiredLabels = new TreeSet<>(requiredLabels);
    this.requiredLabels.addAll(settings.attribution().labelKeys());
  }

  /**
   * A change to a day's jobs can change why those of the following days missed the cache, and the
   * shares of the capacity bill around it.
   */
  void forget(Set<Long> changedDays) {
    for (long day : changedDays) {
      LongStream.rangeClosed(
              day - (anyBill ? DAYS_SHARING_A_BILL : 0), day + CacheMisses.LOOKBACK_DAYS + 1)
          .forEach(loaded::remove);
      days.remove(day);
      cube = null;
    }
  }

  void forgetTableSizes() {
    sizes = new TableSizes();
    cube = null;
  }

  /** A cube with at least the days of this range. */
  Cube covering(Supplier<Handle> store, StoreSummary summary, Range<Instant> range) {
    List<Long> missing =
        LongStream.rangeClosed(
                Math.max(day(range.lowerEndpoint()), day(summary.oldest())),
                Math.min(day(range.upperEndpoint()), day(summary.newest())))
            .boxed()
            .filter(day -> !loaded.contains(day))
            .toList();
    int next = 0;
    while (next < missing.size()) {
      long first = missing.get(next);
      long last = first;
      while (next < missing.size() && missing.get(next) < first + DAYS_AT_ONCE) {
        last = missing.get(next++);
      }
      cube = null;
      load(store.get(), summary, first, last);
      LongStream.rangeClosed(first, last).forEach(loaded::add);
    }
    if (cube == null) {
      cube =
          new Cube(
              groups.all(),
              groups.standIns(),
              new TreeMap<>(days),
              Set.copyOf(omittedLabels),
              sizes.of(groups.all(), store),
              settings.attribution());
    }
    return cube;
  }

  private void load(Handle handle, StoreSummary summary, long firstDay, long lastDay) {
    Instant start = Instant.EPOCH.plus(Duration.ofDays(firstDay));
    Instant end = Instant.EPOCH.plus(Duration.ofDays(lastDay + 1));
    days.subMap(firstDay, true, lastDay, true).clear();
    if (!summary.hasCapacityBill() && !anyJobs(handle, start, end)) {
      return;
    }
    handle
        .createQuery(Sql.file("analysis/usage/per-run-labels"))
        .bind("start", start)
        .bind("end", end)
        .mapTo(String.class)
        .list()
        .stream()
        .filter(key -> !requiredLabels.contains(key))
        .forEach(omittedLabels::add);
    // A job that ends after these days may bear some of their capacity bill.
    Instant lastEnd = summary.hasCapacityBill() ? end.plus(CapacityBill.LONGEST_RUN) : end;
    CacheMisses.find(handle, start, withCacheMisses ? lastEnd : start);
    handle
        .createUpdate("SET VARIABLE omitted_labels = CAST(CAST(:keys AS JSON) AS VARCHAR[])")
        .bind("keys", Json.compact(omittedLabels))
        .execute();
    handle
        .createUpdate("SET VARIABLE price_changes = CAST(:micros AS BIGINT[])")
        .bind("micros", summary.rateTable().changes().stream().map(Sql::micros).toList().toString())
        .execute();
    Sql.runScript(handle, "analysis/usage/epoch");
    Range<Instant> time = Range.closedOpen(start, end);
    CapacityBill bill = CapacityBill.read(handle, summary, settings.zone(), time);
    anyBill |= summary.hasCapacityBill();
    Sql.runScript(
        handle, summary.hasCapacityBill() ? "analysis/usage/charges" : "analysis/usage/no-charges");
    handle
        .createUpdate(Sql.filled("analysis/usage/cells", GroupColumn.hashed()))
        .bind("start", start)
        .bind("end", end)
        .execute();
    groups.readNew(handle, summary);

    Map<Long, DayCells.Builder> filled = new HashMap<>();
    Sql.forEachChunk(handle, "analysis/usage/cells-in-order", chunk -> read(chunk, filled));
    for (SharedHour hour : bill.hours()) {
      if (hour.idle() > 0 && time.contains(hour.bill().start())) {
        long quarter = DayCells.quarter(hour.bill().known().lowerEndpoint());
        int group = groups.idle(hour.bill(), summary);
        dayOf(quarter, filled)
            .add((int) (quarter % DayCells.QUARTERS), group, 0, 0, 0, hour.idle());
      }
    }
    filled.forEach(
        (day, builder) -> {
          DayCells cells = builder.build();
          days.put(day, new Cube.Day(cells, cells.collapse(groups::standIn)));
        });
  }

  private static boolean anyJobs(Handle handle, Instant start, Instant end) {
    return handle
        .select("SELECT EXISTS (FROM jobs WHERE billed_at >= ? AND billed_at < ?)", start, end)
        .mapTo(boolean.class)
        .one();
  }

  private void read(DuckDBDataChunkReader chunk, Map<Long, DayCells.Builder> filled) {
    DuckDBReadableVector quarters = chunk.vector(0);
    DuckDBReadableVector hashes = chunk.vector(1);
    DuckDBReadableVector jobs = chunk.vector(2);
    DuckDBReadableVector bytes = chunk.vector(3);
    DuckDBReadableVector slotMs = chunk.vector(4);
    DuckDBReadableVector charges = chunk.vector(5);
    for (long row = 0; row < chunk.rowCount(); row++) {
      long quarter = quarters.getLong(row);
      dayOf(quarter, filled)
          .add(
              (int) (quarter % DayCells.QUARTERS),
              groups.number(hashes.getLong(row)),
              jobs.getLong(row),
              bytes.getLong(row),
              slotMs.getLong(row),
              charges.getLong(row));
    }
  }

  private static DayCells.Builder dayOf(long quarter, Map<Long, DayCells.Builder> filled) {
    return filled.computeIfAbsent(quarter / DayCells.QUARTERS, day -> new DayCells.Builder());
  }

  private static long day(Instant instant) {
    return Math.floorDiv(DayCells.quarter(instant), DayCells.QUARTERS);
  }
}
