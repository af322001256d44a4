package dev.querytab.evidence;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableRangeSet;
import dev.querytab.ledger.Dimension;
import dev.querytab.price.Pricing;
import dev.querytab.usage.CoveredTime;
import dev.querytab.usage.Cube;
import dev.querytab.usage.Profile;
import dev.querytab.usage.Selection;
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
final class Workload {
  private final Cube cube;
  private final List<String> keys = new ArrayList<>();
  private final int[] workOf;

  private Workload(Cube cube) {
    this.cube = cube;
    this.workOf = new int[cube.profileCount()];
    Map<String, Integer> numbers = new HashMap<>();
    Arrays.setAll(
        workOf,
        profile ->
            numbers.computeIfAbsent(
                Work.keyOf(cube.profile(profile)),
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
  static List<Work> of(LastMonth last, Function<Profile, CoveredTime> covered, Pricing pricing) {
    Workload workload = new Workload(last.usage().cube());
    return workload.gather(last.usage(), last.end(), workload.paces(last, covered), pricing);
  }

  static IntFunction<@Nullable Pace> pacesByProfile(
      LastMonth last, Function<Profile, CoveredTime> covered) {
    Workload workload = new Workload(last.usage().cube());
    List<@Nullable Pace> paces = workload.paces(last, covered);
    return profile -> paces.get(workload.workOf[profile]);
  }

  /** By the work's number. */
  private List<@Nullable Pace> paces(LastMonth last, Function<Profile, CoveredTime> covered) {
    Selection month = last.usage();
    List<Rhythm> rhythms =
        Stream.generate(() -> new Rhythm(last.end(), last.days().period().zone()))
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
                    workOf[profile], covered.apply(cube.profile(profile)), Workload::either));
    List<@Nullable Pace> paces = new ArrayList<>(Collections.nCopies(keys.size(), null));
    times.forEach((number, time) -> paces.set(number, rhythms.get(number).pace(time)));
    return paces;
  }

  private static CoveredTime either(CoveredTime one, CoveredTime other) {
    return one.equals(other)
        ? one
        : new CoveredTime(ImmutableRangeSet.copyOf(one.times()).union(other.times()));
  }

  private List<Work> gather(
      Selection month, Instant end, List<@Nullable Pace> paces, Pricing pricing) {
    List<Map.Entry<Double, Work>> works = new ArrayList<>();
    parts(month, end, paces)
        .forEach(
            (number, parts) -> {
              Profile sample = parts.get(0).profile();
              String fingerprint =
                  sample.query() == null || sample.isViewRefresh()
                      ? null
                      : sample.query().fingerprint();
              Work work =
                  new Work(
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
            Map.Entry.<Double, Work>comparingByKey().thenComparing(entry -> entry.getValue().key()))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Each work's usage on the days that its pace counts. */
  private Map<Integer, List<Work.Part>> parts(
      Selection month, Instant end, List<@Nullable Pace> paces) {
    int count = workOf.length;
    int[] days = new int[count];
    long[] jobSums = new long[count];
    long[] byteSums = new long[count];
    long[] slotSums = new long[count];
    long[] chargeSums = new long[count];
    month.forEachCell(
        quarter -> {
          int day = Pace.dayBit(quarter, end);
          return (profile, jobs, bytes, slotMs, charge) -> {
            Pace pace = paces.get(workOf[profile]);
            if (pace != null && (pace.counted() & day) != 0) {
              days[profile] |= day;
              jobSums[profile] += jobs;
              byteSums[profile] += bytes;
              slotSums[profile] += slotMs;
              chargeSums[profile] += charge;
            }
          };
        });
    Map<Integer, List<Work.Part>> parts = new HashMap<>();
    for (int profile = 0; profile < count; profile++) {
      if (days[profile] != 0 && !cube.profile(profile).isIdle()) {
        parts
            .computeIfAbsent(workOf[profile], work -> new ArrayList<>())
            .add(
                new Work.Part(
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

  private String name(@Nullable String fingerprint, Profile sample) {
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
