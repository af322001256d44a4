package dev.querytab.spend;

import com.google.common.collect.Range;
import dev.querytab.ledger.Period;
import dev.querytab.usage.Cube;
import dev.querytab.usage.Selection;
import dev.querytab.usage.Tally;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A period cut into days or hours. */
public final class Buckets {
  /** Each bucket's start, and then the period's end, in seconds. */
  private final long[] edges;

  private Buckets(long[] edges) {
    this.edges = edges;
  }

  public static Buckets days(Period period) {
    return new Buckets(
        period
            .from()
            .datesUntil(period.to().plusDays(2))
            .mapToLong(day -> day.atStartOfDay(period.zone()).toEpochSecond())
            .toArray());
  }

  public static Buckets hours(Period period) {
    long end = period.end().getEpochSecond();
    return new Buckets(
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

  public List<Tally> tally(Selection selection) {
    List<Tally> tallies = Stream.generate(Tally::new).limit(size()).toList();
    Cube cube = selection.cube();
    selection.forEachCoarseBucket(
        this::indexOf,
        (bucket, profile, jobs, bytes, slotMs, charge) ->
            tallies.get(bucket).add(cube.billing(profile), jobs, bytes, slotMs, charge));
    return tallies;
  }
}
