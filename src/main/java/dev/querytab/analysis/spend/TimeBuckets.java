package dev.querytab.analysis.spend;

import com.google.common.collect.Range;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.time.Period;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A period cut into days or hours, to sum usage by. */
public final class TimeBuckets {
  /** Each bucket's start, and then the period's end, in seconds. */
  private final long[] edges;

  private TimeBuckets(long[] edges) {
    this.edges = edges;
  }

  public static TimeBuckets days(Period period) {
    return new TimeBuckets(
        period
            .from()
            .datesUntil(period.to().plusDays(2))
            .mapToLong(day -> day.atStartOfDay(period.zone()).toEpochSecond())
            .toArray());
  }

  public static TimeBuckets hours(Period period) {
    long end = period.end().getEpochSecond();
    return new TimeBuckets(
        LongStream.concat(
                LongStream.iterate(
                    period.start().getEpochSecond(), at -> at < end, at -> at + 3600),
                LongStream.of(end))
            .toArray());
  }

  public int size() {
    return edges.length - 1;
  }

  public Range<Instant> range(int index) {
    return Range.closedOpen(
        Instant.ofEpochSecond(edges[index]), Instant.ofEpochSecond(edges[index + 1]));
  }

  public int indexOf(Instant instant) {
    int found = Arrays.binarySearch(edges, instant.getEpochSecond());
    return found >= 0 ? found : -found - 2;
  }

  public List<CostAccumulator> sum(Usage usage) {
    List<CostAccumulator> totals = Stream.generate(CostAccumulator::new).limit(size()).toList();
    usage.forEachBucket(this::indexOf, (bucket, sums) -> totals.get(bucket).add(sums));
    return totals;
  }
}
