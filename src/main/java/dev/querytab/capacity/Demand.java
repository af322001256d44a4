package dev.querytab.capacity;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.ledger.CapacitySpan;
import dev.querytab.store.Sql;
import dev.querytab.usage.Reading;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.duckdb.DuckDBDataChunkReader;

/**
 * The slot time that some projects used in each second. It comes from JOBS_TIMELINE for the times
 * that we have that, and elsewhere from each job's slot time spread evenly over its run.
 */
final class Demand {
  private static final long MICROS = 1_000_000;

  private final Reading reading;
  private final String location;
  private final Range<Instant> time;
  private final long firstSecond;
  private final long[] slotMs;
  private long fromTimeline;

  /** The time begins and ends on whole minutes. */
  Demand(Reading reading, String location, Range<Instant> time) {
    this.reading = reading;
    this.location = location;
    this.time = time;
    this.firstSecond = time.lowerEndpoint().getEpochSecond();
    this.slotMs = new long[(int) (time.upperEndpoint().getEpochSecond() - firstSecond)];
  }

  /** An empty reservation stands for any or none; an empty project for jobs that name none. */
  void add(List<String> projects, String reservation) {
    reading
        .handle()
        .createUpdate(Sql.file("capacity/set-demand"))
        .bind("start", time.lowerEndpoint())
        .bind("end", time.upperEndpoint())
        .bind("location", location)
        .bind("projects", String.join("\n", projects))
        .bind("reservation", reservation)
        .execute();
    List<long[]> unseen = projects.stream().map(this::withoutTimeline).toList();
    // Changes in the rate of use, so that a long job is two additions and not one for each second.
    double[] changes = new double[slotMs.length + 2];
    Sql.forEachChunk(
        reading.handle(), "capacity/demand-jobs", chunk -> spread(chunk, unseen, changes));
    double rate = 0;
    double owed = 0;
    for (int second = 0; second < slotMs.length; second++) {
      rate += changes[second];
      // Fractions are carried on, so that no work is lost; a rounding error is no work.
      owed += rate < 1e-3 ? 0 : rate;
      long whole = rate < 1e-3 ? 0 : Math.round(owed);
      slotMs[second] += whole;
      owed -= (double) whole;
    }
    Sql.forEachChunk(
        reading.handle(),
        "capacity/demand-seconds",
        chunk -> {
          for (long row = 0; row < chunk.rowCount(); row++) {
            slotMs[(int) (chunk.vector(0).getLong(row) - firstSecond)] +=
                chunk.vector(1).getLong(row);
            fromTimeline += chunk.vector(1).getLong(row);
          }
        });
  }

  /** Pairs of a start and an end, in microseconds from the first second. */
  private long[] withoutTimeline(String project) {
    RangeSet<Instant> unseen = TreeRangeSet.create(List.of(time));
    reading.inventory().capacitySpans().stream()
        .filter(
            span ->
                span.kind() == CapacitySpan.Kind.TIMELINE
                    && span.project().equals(project)
                    && span.location().equals(location))
        .map(CapacitySpan::range)
        .forEach(unseen::remove);
    return unseen.asRanges().stream()
        .flatMap(range -> Stream.of(range.lowerEndpoint(), range.upperEndpoint()))
        .mapToLong(at -> Sql.micros(at) - firstSecond * MICROS)
        .toArray();
  }

  private void spread(DuckDBDataChunkReader chunk, List<long[]> unseen, double[] changes) {
    for (long row = 0; row < chunk.rowCount(); row++) {
      long start = chunk.vector(1).getLong(row) - firstSecond * MICROS;
      long end = chunk.vector(2).getLong(row) - firstSecond * MICROS;
      double perSecond = (double) chunk.vector(3).getLong(row) * MICROS / (end - start);
      long[] ranges = unseen.get(chunk.vector(0).getInt(row));
      for (int index = 0; index < ranges.length; index += 2) {
        long from = Math.max(start, ranges[index]);
        long until = Math.min(end, ranges[index + 1]);
        if (from < until) {
          addRun(changes, from, until, perSecond);
        }
      }
    }
  }

  private static void addRun(double[] changes, long from, long until, double perSecond) {
    int first = (int) (from / MICROS);
    int last = (int) ((until - 1) / MICROS);
    if (first == last) {
      addToSeconds(changes, first, first + 1, perSecond * (until - from) / MICROS);
    } else {
      addToSeconds(changes, first, first + 1, perSecond * ((first + 1) * MICROS - from) / MICROS);
      addToSeconds(changes, first + 1, last, perSecond);
      addToSeconds(changes, last, last + 1, perSecond * (until - last * MICROS) / MICROS);
    }
  }

  private static void addToSeconds(double[] changes, int from, int until, double slotMs) {
    changes[from] += slotMs;
    changes[until] -= slotMs;
  }

  long totalMs() {
    return Arrays.stream(slotMs).sum();
  }

  /** The share of the slot time that came from JOBS_TIMELINE. */
  double timelineShare() {
    return (double) fromTimeline / Math.max(1, totalMs());
  }

  /** In whole steps. */
  long peakSlots() {
    long stepMs = Replay.STEP * 1000L;
    return Math.max(1, (Arrays.stream(slotMs).max().orElse(0) + stepMs - 1) / stepMs) * Replay.STEP;
  }

  Replay replay(long maxSlots) {
    return new Replay(slotMs, maxSlots);
  }
}
