package dev.querytab.analysis.usage;

import dev.querytab.model.filter.Dimension;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values that groups have in one dimension, numbered so that grouping is array work. */
final class DimensionIndex implements Grouping {
  private final Map<@Nullable String, Integer> codes = new HashMap<>();

  /** By code. An array, since a list would touch each string that is read, to check its type. */
  private @Nullable String[] values = new String[16];

  /**
   * Group g's codes are at positions starts[g] up to starts[g + 1]; null if each has exactly one.
   */
  private int @Nullable [] starts;

  private int[] byGroup;

  /** By position, a table's weight among the tables of its group. */
  private double[] weights = {};

  private DimensionIndex(int size) {
    byGroup = new int[size];
  }

  static DimensionIndex single(JobGroup[] groups, Function<JobGroup, @Nullable String> value) {
    DimensionIndex index = new DimensionIndex(groups.length);
    Arrays.setAll(index.byGroup, group -> index.intern(value.apply(groups[group])));
    return index;
  }

  static DimensionIndex shared(
      JobGroup[] groups, Dimension dimension, Map<String, Long> tableSizes) {
    DimensionIndex index = new DimensionIndex(0);
    int[] starts = new int[groups.length + 1];
    IntStream.Builder all = IntStream.builder();
    DoubleStream.Builder weights = DoubleStream.builder();
    for (int group = 0; group < groups.length; group++) {
      List<@Nullable String> values = groups[group].sharedValues(dimension);
      values.forEach(value -> all.add(index.intern(value)));
      groups[group].tableWeights(tableSizes).forEach(weights);
      starts[group + 1] = starts[group] + values.size();
    }
    index.starts = starts;
    index.weights = weights.build().toArray();
    index.byGroup = all.build().toArray();
    return index;
  }

  private int intern(@Nullable String value) {
    int code = codes.computeIfAbsent(value, key -> codes.size());
    if (code == values.length) {
      values = Arrays.copyOf(values, 2 * code);
    }
    values[code] = value;
    return code;
  }

  @Override
  public int size() {
    return codes.size();
  }

  @Override
  public @Nullable String value(int code) {
    return values[code];
  }

  @Override
  public int indexOf(JobSums sums) {
    return of(sums.groupId());
  }

  List<String> values() {
    return Arrays.stream(values).filter(Objects::nonNull).toList();
  }

  /** Negative if no group has the value. */
  int codeOf(@Nullable String value) {
    return codes.getOrDefault(value, -1);
  }

  /** For a dimension in which each group has one value. */
  int of(int group) {
    return byGroup[group];
  }

  boolean shared() {
    return starts != null;
  }

  int first(int group) {
    return starts == null ? group : starts[group];
  }

  int end(int group) {
    return first(group + 1);
  }

  double weight(int position) {
    return weights[position];
  }

  /** The code at a position between a group's first and its end. */
  int at(int position) {
    return byGroup[position];
  }

  /** For a dimension in which each group has one value. */
  int[] groupsWith(int[] wantedCodes) {
    boolean[] wanted = new boolean[size()];
    Arrays.stream(wantedCodes).forEach(code -> wanted[code] = true);
    IntStream.Builder groups = IntStream.builder();
    for (int group = 0; group < byGroup.length; group++) {
      if (wanted[byGroup[group]]) {
        groups.add(group);
      }
    }
    return groups.build().toArray();
  }
}
