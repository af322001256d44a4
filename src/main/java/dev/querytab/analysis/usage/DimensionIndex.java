package dev.querytab.analysis.usage;

import dev.querytab.model.filter.Dimension;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values that profiles have in one dimension, numbered so that grouping is array work. */
public final class DimensionIndex {
  private final List<@Nullable String> values = new ArrayList<>();
  private final Map<@Nullable String, Integer> codes = new HashMap<>();

  /**
   * Profile p has the codes from starts[p] up to starts[p + 1]; null where each has exactly one.
   */
  private int @Nullable [] starts;

  private int[] byProfile;

  /** By position, how much of its profile's usage a table bears, against the profile's others. */
  private double[] weights = {};

  private DimensionIndex(int size) {
    byProfile = new int[size];
  }

  static DimensionIndex single(
      List<JobGroup> profiles, Function<JobGroup, @Nullable String> value) {
    DimensionIndex keys = new DimensionIndex(profiles.size());
    Arrays.setAll(keys.byProfile, profile -> keys.intern(value.apply(profiles.get(profile))));
    return keys;
  }

  static DimensionIndex shared(
      List<JobGroup> profiles, Dimension dimension, Map<String, Long> tableSizes) {
    DimensionIndex keys = new DimensionIndex(0);
    int[] starts = new int[profiles.size() + 1];
    IntStream.Builder all = IntStream.builder();
    DoubleStream.Builder weights = DoubleStream.builder();
    for (int profile = 0; profile < profiles.size(); profile++) {
      List<@Nullable String> values = profiles.get(profile).sharedValues(dimension);
      values.forEach(value -> all.add(keys.intern(value)));
      profiles.get(profile).tableWeights(tableSizes).forEach(weights);
      starts[profile + 1] = starts[profile] + values.size();
    }
    keys.starts = starts;
    keys.weights = weights.build().toArray();
    keys.byProfile = all.build().toArray();
    return keys;
  }

  private int intern(@Nullable String value) {
    return codes.computeIfAbsent(
        value,
        key -> {
          values.add(key);
          return values.size() - 1;
        });
  }

  public int size() {
    return values.size();
  }

  public @Nullable String value(int code) {
    return values.get(code);
  }

  /** Negative if no profile has the value. */
  public int codeOf(@Nullable String value) {
    return codes.getOrDefault(value, -1);
  }

  /** For a dimension in which each profile has one value. */
  public int of(int profile) {
    return byProfile[profile];
  }

  boolean shared() {
    return starts != null;
  }

  int first(int profile) {
    return starts == null ? profile : starts[profile];
  }

  int end(int profile) {
    return first(profile + 1);
  }

  double weight(int position) {
    return weights[position];
  }

  /** The code at a position between a profile's first and its end. */
  int at(int position) {
    return byProfile[position];
  }

  /** For a dimension in which each profile has one value. */
  public int[] profilesWith(int[] wantedCodes) {
    boolean[] wanted = new boolean[size()];
    Arrays.stream(wantedCodes).forEach(code -> wanted[code] = true);
    IntStream.Builder profiles = IntStream.builder();
    for (int profile = 0; profile < byProfile.length; profile++) {
      if (wanted[byProfile[profile]]) {
        profiles.add(profile);
      }
    }
    return profiles.build().toArray();
  }
}
