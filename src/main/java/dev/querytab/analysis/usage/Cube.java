package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.querytab.config.AttributionRules;
import dev.querytab.model.facts.Location;
import dev.querytab.model.filter.Dimension;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Usage held in memory, in a form that any filter and breakdown can be summed from in milliseconds.
 * It never changes; new data makes a new cube, which shares the days that stayed the same.
 */
final class Cube {
  /**
   * A day's cells. A cell holds the sums of one job group in one quarter-hour.
   *
   * @param coarse the same sums with groups merged, as {@link #standIn} says
   */
  record Day(DayCells fine, DayCells coarse) {}

  /** An index is made for any label that is asked for, so their number needs a bound. */
  private static final int MAX_INDEXES = 64;

  private final JobGroup[] groups;
  private final int[] standIns;
  private final BillingClass[] billing;
  private final NavigableMap<Long, Day> days;
  private final Set<String> omittedLabels;
  private final Map<String, Long> tableSizes;
  private final AttributionRules attribution;
  private final Map<Dimension, DimensionIndex> indexes = new ConcurrentHashMap<>();
  private final Supplier<DimensionIndex> queriesByUser =
      Suppliers.memoize(this::numberQueriesByUser);
  private final Supplier<Map<String, String>> queryNames = Suppliers.memoize(this::nameQueries);
  private final Supplier<Map<String, Set<String>>> labelValues =
      Suppliers.memoize(this::findLabelValues);
  private final Supplier<List<String>> labelKeys = Suppliers.memoize(this::rankLabelKeys);

  Cube(
      List<JobGroup> groups,
      int[] standIns,
      NavigableMap<Long, Day> days,
      Set<String> omittedLabels,
      Map<String, Long> tableSizes,
      AttributionRules attribution) {
    this.groups = groups.toArray(JobGroup[]::new);
    this.standIns = standIns;
    this.billing = groups.stream().map(JobGroup::billing).toArray(BillingClass[]::new);
    this.days = days;
    this.omittedLabels = omittedLabels;
    this.tableSizes = tableSizes;
    this.attribution = attribution;
  }

  JobGroup group(int group) {
    return groups[group];
  }

  BillingClass billing(int group) {
    return billing[group];
  }

  JobSums sums(int group, long jobs, long bytes, long slotMs, long charge) {
    return new JobSums(group, groups[group], billing[group], jobs, bytes, slotMs, charge);
  }

  /**
   * The group that represents this one in coarse sums. The two agree only in their billing class,
   * in whether their location was assumed, and in what they lack.
   */
  int standIn(int group) {
    return standIns[group];
  }

  int groupCount() {
    return billing.length;
  }

  /** False for a label with so many values that it was left out. */
  boolean has(Dimension dimension) {
    return dimension.kind() != Dimension.Kind.LABEL
        || !omittedLabels.contains(dimension.labelKey());
  }

  DimensionIndex index(Dimension dimension) {
    if (indexes.size() > MAX_INDEXES) {
      indexes.keySet().removeIf(known -> known.kind() == Dimension.Kind.LABEL);
    }
    return indexes.computeIfAbsent(
        dimension,
        key ->
            key.splitsJobs()
                ? DimensionIndex.shared(groups, key, tableSizes)
                : DimensionIndex.single(groups, group -> group.value(key, attribution)));
  }

  /** Numbers each pair of a query and an account. */
  DimensionIndex queriesByUser() {
    return queriesByUser.get();
  }

  /** The most useful to group by first. */
  List<String> labelKeys() {
    return labelKeys.get();
  }

  /** By key, the values of the labels whose key=value holds this lower-case text. */
  Map<String, Set<String>> labelsLike(String text) {
    Map<String, Set<String>> found = new TreeMap<>();
    for (Map.Entry<String, Set<String>> label : labelValues.get().entrySet()) {
      String key = label.getKey();
      for (String value : omittedLabels.contains(key) ? Set.<String>of() : label.getValue()) {
        if ((key + "=" + value).toLowerCase(Locale.ROOT).contains(text)) {
          found.computeIfAbsent(key, unused -> new HashSet<>()).add(value);
        }
      }
    }
    return found;
  }

  /** The name by which people know a value. */
  String name(Dimension dimension, @Nullable String key) {
    if (key == null) {
      return dimension.unattributed();
    }
    return switch (dimension.kind()) {
      case FINGERPRINT ->
          queryNames().getOrDefault(key, "Query " + key.substring(0, 8) + " (no text)");
      case LOCATION -> Location.display(key);
      default -> key.isEmpty() ? "(empty)" : key;
    };
  }

  /** Does the work that the first reader would otherwise wait for. */
  void prepare() {
    Arrays.stream(Dimension.Kind.values())
        .filter(kind -> kind != Dimension.Kind.DAY && kind != Dimension.Kind.LABEL)
        .forEach(kind -> index(kind.dimension()));
    labelKeys().stream().limit(4).map(Dimension::label).filter(this::has).forEach(this::index);
    queriesByUser();
    queryNames();
  }

  private Map<String, String> queryNames() {
    return queryNames.get();
  }

  /** Windows must begin and end on quarters of an hour. */
  List<DayPart> parts(RangeSet<Instant> windows, boolean coarse) {
    List<DayPart> parts = new ArrayList<>();
    for (Range<Instant> window : windows.asRanges()) {
      long from = DayCells.quarter(window.lowerEndpoint());
      long until = DayCells.quarter(window.upperEndpoint());
      days.subMap(
              Math.floorDiv(from, DayCells.QUARTERS),
              true,
              Math.floorDiv(until, DayCells.QUARTERS),
              true)
          .forEach(
              (day, cells) -> {
                long midnight = day * DayCells.QUARTERS;
                DayPart part =
                    new DayPart(
                        midnight,
                        coarse ? cells.coarse() : cells.fine(),
                        (int) Math.max(0, from - midnight),
                        (int) Math.min(DayCells.QUARTERS, until - midnight));
                if (part.anyCells()) {
                  parts.add(part);
                }
              });
    }
    return parts;
  }

  private DimensionIndex numberQueriesByUser() {
    DimensionIndex queries = index(Dimension.Kind.FINGERPRINT.dimension());
    DimensionIndex users = index(Dimension.Kind.USER.dimension());
    return DimensionIndex.single(
        groups, group -> queries.codeOf(group.fingerprint()) + " " + users.codeOf(group.user()));
  }

  /** A query that only one dbt model runs goes by that model's name. */
  private Map<String, String> nameQueries() {
    Map<String, String> names = new HashMap<>();
    Map<String, Optional<String>> models = new HashMap<>();
    for (JobGroup group : groups) {
      JobGroup.Query query = group.query();
      if (query != null && query.name() != null) {
        names.put(query.fingerprint(), query.name());
        String origin = group.origin();
        if (origin != null && origin.startsWith("dbt: ")) {
          models.merge(
              query.fingerprint(),
              Optional.of(origin.substring("dbt: ".length())),
              (first, second) -> first.equals(second) ? first : Optional.empty());
        }
      }
    }
    names.replaceAll(
        (fingerprint, name) ->
            models
                .getOrDefault(fingerprint, Optional.empty())
                .map(model -> model + " (dbt " + name.replaceFirst("(?s) .*", "") + ")")
                .orElse(name));
    return names;
  }

  private Map<String, Set<String>> findLabelValues() {
    Map<String, Set<String>> values = new TreeMap<>();
    Arrays.stream(groups)
        .map(JobGroup::labels)
        .filter(Objects::nonNull)
        .distinct()
        .forEach(
            labels ->
                labels.forEach(
                    (key, value) ->
                        values.computeIfAbsent(key, unused -> new HashSet<>()).add(value)));
    return values;
  }

  private List<String> rankLabelKeys() {
    Map<String, Set<String>> values = labelValues.get();
    Comparator<String> usefulFirst =
        Comparator.comparing((String key) -> !key.matches(".*(team|owner|cost.?cent|department).*"))
            .thenComparing(
                key ->
                    requireNonNull(values.get(key)).size() == 1
                        || requireNonNull(values.get(key)).size() > 25);
    return Stream.concat(
            values.keySet().stream().sorted(usefulFirst), omittedLabels.stream().sorted())
        .distinct()
        .toList();
  }
}
