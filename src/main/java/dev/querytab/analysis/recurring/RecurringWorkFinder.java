package dev.querytab.analysis.recurring;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableRangeSet;
import dev.querytab.analysis.usage.CoveredTime;
import dev.querytab.analysis.usage.Cube;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import dev.querytab.pricing.Pricing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers the last 30 days' cells into the work that is still being run. */
final class RecurringWorkFinder {
  private final Cube cube;
  private final List<String> keys = new ArrayList<>();
  private final int[] workOf;

  private RecurringWorkFinder(Cube cube) {
    this.cube = cube;
    this.workOf = new int[cube.profileCount()];
    Map<String, Integer> numbers = new HashMap<>();
    Arrays.setAll(
        workOf,
        profile ->
            numbers.computeIfAbsent(
                RecurringWork.keyOf(cube.profile(profile)),
                key -> {
                  keys.add(key);
                  return keys.size() - 1;
                }));
  }

  /**
   * Costliest first.
   *
   * @param covered the time for which the jobs of a profile's project and location are stored
   */
  static List<RecurringWork> of(
      Last30Days last, Function<JobGroup, CoveredTime> covered, Pricing pricing) {
    RecurringWorkFinder workload = new RecurringWorkFinder(last.usage().cube());
    return workload.gather(last.usage(), last.end(), workload.paces(last, covered), pricing);
  }

  static IntFunction<@Nullable RunRate> pacesByProfile(
      Last30Days last, Function<JobGroup, CoveredTime> covered) {
    RecurringWorkFinder workload = new RecurringWorkFinder(last.usage().cube());
    List<@Nullable RunRate> paces = workload.paces(last, covered);
    return profile -> paces.get(workload.workOf[profile]);
  }

  /** By the work's number. */
  private List<@Nullable RunRate> paces(Last30Days last, Function<JobGroup, CoveredTime> covered) {
    Usage month = last.usage();
    List<RunHistory> rhythms =
        Stream.generate(() -> new RunHistory(last.end(), last.days().period().zone()))
            .limit(keys.size())
            .toList();
    BitSet seen = new BitSet();
    month.forEachCell(
        quarter ->
            (profile, jobs, bytes, slotMs, charge) -> {
              seen.set(profile);
              rhythms
                  .get(workOf[profile])
                  .add(quarter, cube.billing(profile).roughCost(bytes, slotMs, charge));
            });
    Map<Integer, CoveredTime> times = new HashMap<>();
    seen.stream()
        .forEach(
            profile ->
                times.merge(
                    workOf[profile],
                    covered.apply(cube.profile(profile)),
                    RecurringWorkFinder::either));
    List<@Nullable RunRate> paces = new ArrayList<>(Collections.nCopies(keys.size(), null));
    times.forEach((number, time) -> paces.set(number, rhythms.get(number).pace(time)));
    return paces;
  }

  private static CoveredTime either(CoveredTime one, CoveredTime other) {
    return one.equals(other)
        ? one
        : new CoveredTime(ImmutableRangeSet.copyOf(one.times()).union(other.times()));
  }

  private List<RecurringWork> gather(
      Usage month, Instant end, List<@Nullable RunRate> paces, Pricing pricing) {
    List<Map.Entry<Double, RecurringWork>> works = new ArrayList<>();
    parts(month, end, paces)
        .forEach(
            (number, parts) -> {
              JobGroup sample = parts.get(0).group();
              String fingerprint =
                  sample.query() == null || sample.isViewRefresh()
                      ? null
                      : sample.query().fingerprint();
              RecurringWork work =
                  new RecurringWork(
                      keys.get(number),
                      fingerprint,
                      name(fingerprint, sample),
                      requireNonNull(paces.get(number)),
                      parts,
                      pricing);
              works.add(Map.entry(-work.roughMonthly(), work));
            });
    return works.stream()
        .sorted(
            Map.Entry.<Double, RecurringWork>comparingByKey()
                .thenComparing(entry -> entry.getValue().key()))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Each work's usage on the days that its pace counts. */
  private Map<Integer, List<RecurringWork.Part>> parts(
      Usage month, Instant end, List<@Nullable RunRate> paces) {
    int count = workOf.length;
    int[] days = new int[count];
    long[] jobSums = new long[count];
    long[] byteSums = new long[count];
    long[] slotSums = new long[count];
    long[] chargeSums = new long[count];
    month.forEachCell(
        quarter -> {
          int day = RunRate.dayBit(quarter, end);
          return (profile, jobs, bytes, slotMs, charge) -> {
            RunRate runRate = paces.get(workOf[profile]);
            if (runRate != null && (runRate.counted() & day) != 0) {
              days[profile] |= day;
              jobSums[profile] += jobs;
              byteSums[profile] += bytes;
              slotSums[profile] += slotMs;
              chargeSums[profile] += charge;
            }
          };
        });
    Map<Integer, List<RecurringWork.Part>> parts = new HashMap<>();
    for (int profile = 0; profile < count; profile++) {
      if (days[profile] != 0 && !cube.profile(profile).isIdle()) {
        parts
            .computeIfAbsent(workOf[profile], work -> new ArrayList<>())
            .add(
                new RecurringWork.Part(
                    cube.profile(profile),
                    days[profile],
                    jobSums[profile],
                    byteSums[profile],
                    slotSums[profile],
                    chargeSums[profile]));
      }
    }
    return parts;
  }

  private String name(@Nullable String fingerprint, JobGroup sample) {
    if (fingerprint != null) {
      return cube.name(Dimension.Kind.FINGERPRINT.dimension(), fingerprint);
    }
    String kind =
        sample.isViewRefresh()
            ? "Refreshes"
            : "LOAD".equals(sample.billing().facts().jobType()) ? "Loads" : "Jobs without text";
    return kind + (sample.destination() == null ? "" : " into " + sample.destination());
  }
}
