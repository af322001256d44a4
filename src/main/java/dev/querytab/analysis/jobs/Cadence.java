package dev.querytab.analysis.jobs;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How regularly a query runs. The interval is null if it keeps no schedule, has run too seldom to
 * tell, or has some runs held in sums (which is what summed says).
 */
public record Cadence(@Nullable Duration interval, int runs, boolean summed) {
  static final Cadence SUMMED = new Cadence(null, 0, true);

  private static final int MIN_RUNS = 4;
  private static final double TOLERANCE = 0.15;
  private static final double REGULAR_SHARE = 0.7;
  private static final List<ChronoUnit> UNITS =
      List.of(
          ChronoUnit.WEEKS,
          ChronoUnit.DAYS,
          ChronoUnit.HOURS,
          ChronoUnit.MINUTES,
          ChronoUnit.SECONDS);

  public static Cadence of(List<Instant> starts) {
    if (starts.size() < MIN_RUNS) {
      return new Cadence(null, starts.size(), false);
    }
    List<Instant> ordered = starts.stream().sorted().toList();
    long[] gaps =
        IntStream.range(1, ordered.size())
            .mapToLong(
                index -> Duration.between(ordered.get(index - 1), ordered.get(index)).toMillis())
            .sorted()
            .toArray();
    long median = gaps[gaps.length / 2];
    long near =
        Arrays.stream(gaps).filter(gap -> Math.abs(gap - median) <= TOLERANCE * median).count();
    return new Cadence(
        median >= 1000 && near >= REGULAR_SHARE * gaps.length ? Duration.ofMillis(median) : null,
        starts.size(),
        false);
  }

  @Override
  public String toString() {
    if (summed) {
      return "could not check the schedule: runs are held as sums";
    }
    if (interval == null) {
      return runs < MIN_RUNS ? "too few runs to tell" : "no fixed schedule";
    }
    for (ChronoUnit unit : UNITS) {
      double exact = (double) interval.toMillis() / unit.getDuration().toMillis();
      long count = Math.round(exact);
      if (count > 0 && (Math.abs(exact - count) <= 0.04 * count || unit == ChronoUnit.SECONDS)) {
        String plural = unit.toString().toLowerCase(Locale.ROOT);
        return "every "
            + (count == 1 ? plural.substring(0, plural.length() - 1) : count + " " + plural);
      }
    }
    throw new IllegalStateException("An interval is at least a second");
  }
}
