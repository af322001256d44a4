package dev.querytab.evidence;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import dev.querytab.ledger.Dimension;
import dev.querytab.price.Pricing;
import dev.querytab.usage.Cube;
import dev.querytab.usage.Profile;
import dev.querytab.usage.Selection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

  /** Costliest first. The selection ends at this time. */
  static List<Work> of(Selection month, Instant end, Pricing pricing) {
    return new Workload(month.cube()).gather(month, end, pricing);
  }

  private List<Work> gather(Selection month, Instant end, Pricing pricing) {
    Instant weekAgo = end.minus(Duration.ofDays(Pace.WEEK));
    List<Rhythm> rhythms = Stream.generate(Rhythm::new).limit(keys.size()).toList();
    month.forEachCell(
        quarter -> {
          boolean recent = !quarter.isBefore(weekAgo);
          return (profile, jobs, bytes, slotMs, charge) ->
              rhythms
                  .get(workOf[profile])
                  .add(quarter, recent, cube.billing(profile).roughCost(bytes, slotMs, charge));
        });
    Map<Integer, List<Work.Part>> ofMonth = parts(month);
    Map<Integer, List<Work.Part>> ofWeek =
        parts(month.within(ImmutableRangeSet.of(Range.atLeast(weekAgo))));
    List<Map.Entry<Double, Work>> works = new ArrayList<>();
    for (int number : ofMonth.keySet()) {
      Pace pace = rhythms.get(number).pace(end);
      List<Work.Part> parts =
          pace == null ? null : (pace.from().equals(weekAgo) ? ofWeek : ofMonth).get(number);
      if (pace != null && parts != null && !parts.get(0).profile().isIdle()) {
        Profile sample = parts.get(0).profile();
        String fingerprint =
            sample.query() == null || sample.isViewRefresh() ? null : sample.query().fingerprint();
        Work work =
            new Work(
                keys.get(number), fingerprint, name(fingerprint, sample), pace, parts, pricing);
        works.add(Map.entry(-work.roughMonthly(), work));
      }
    }
    return works.stream()
        .sorted(
            Map.Entry.<Double, Work>comparingByKey().thenComparing(entry -> entry.getValue().key()))
        .map(Map.Entry::getValue)
        .toList();
  }

  private Map<Integer, List<Work.Part>> parts(Selection selection) {
    Map<Integer, List<Work.Part>> parts = new HashMap<>();
    selection
        .byProfile()
        .forEach(
            (profile, jobs, bytes, slotMs, charge) ->
                parts
                    .computeIfAbsent(workOf[profile], work -> new ArrayList<>())
                    .add(new Work.Part(cube.profile(profile), jobs, bytes, slotMs, charge)));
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
