package dev.querytab.analysis.usage;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.pricing.Pricing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The priced jobs that pass a filter. This is the only way to them from outside this package, which
 * is therefore free to change how it holds them.
 *
 * <p>The "coarse" methods are far quicker without a filter, because they merge groups. Such a group
 * is right only in its billing class, in whether its location was assumed, and in what it lacks.
 *
 * <p>It never touches the store, so it may be used from any thread.
 */
public final class Usage {
  /** A value of a dimension, or null for the jobs that have none, with its totals. */
  public record Row(@Nullable String key, Totals totals) {}

  /** Measures a job's size by its bytes billed and its slot time. */
  public record Weights(double perByte, double perSlotMs) {}

  /** May be called several times for one group and bucket. */
  public interface BucketVisitor {
    void visit(int bucket, JobSums sums);
  }

  /** Returns what receives the sums of the quarter-hour that begins at this time. */
  public interface QuarterHourVisitor {
    Consumer<JobSums> at(Instant start);
  }

  private final Cube cube;
  private final Pricing pricing;
  private final CellScan cells;
  private final Supplier<GroupSums> sums;
  private final Supplier<Totals> total = Suppliers.memoize(this::sumAll);
  private final Supplier<List<JobSums>> coarseGroups = Suppliers.memoize(this::mergeGroups);

  Usage(Cube cube, Filter filter, Pricing pricing) {
    this(cube, pricing, CellScan.of(cube, filter));
  }

  private Usage(Cube cube, Pricing pricing, CellScan cells) {
    this(cube, pricing, cells, cells::sumByGroup);
  }

  private Usage(Cube cube, Pricing pricing, CellScan cells, Supplier<GroupSums> sums) {
    this.cube = cube;
    this.pricing = pricing;
    this.cells = cells;
    this.sums = Suppliers.memoize(sums::get);
  }

  Cube cube() {
    return cube;
  }

  /** Only the part in these windows, which begin and end on quarter-hours. */
  public Usage within(RangeSet<Instant> windows) {
    RangeSet<Instant> outside = TreeRangeSet.create(cells.windows());
    outside.removeAll(windows);
    return cube.parts(outside, true).isEmpty()
        ? this
        : new Usage(
            cube,
            pricing,
            cells.during(ImmutableRangeSet.copyOf(cells.windows()).intersection(windows)));
  }

  public Usage where(Predicate<JobGroup> test) {
    return whereId(id -> test.test(cube.group(id)));
  }

  /** Only the jobs with this value, in a dimension where each job has one. */
  public Usage where(Dimension dimension, @Nullable String value) {
    DimensionIndex index = cube.index(dimension);
    int code = index.codeOf(value);
    return where(index, each -> each == code);
  }

  /** Quicker than a test of the whole group. */
  public Usage whereBilling(Predicate<BillingClass> test) {
    return whereId(id -> test.test(cube.billing(id)));
  }

  /** Only the jobs whose index in the grouping meets a test. */
  public Usage where(Grouping grouping, IntPredicate test) {
    DimensionIndex index = (DimensionIndex) grouping;
    return whereId(id -> test.test(index.of(id)));
  }

  private Usage whereId(IntPredicate test) {
    return new Usage(cube, pricing, cells.where(test), () -> sums.get().where(test));
  }

  /** Only the groups at these indexes. Quicker than a test when they are few. */
  public Usage only(Grouping grouping, int[] indexes) {
    return only(((DimensionIndex) grouping).groupsWith(indexes));
  }

  /** Only the groups of these sums. Quicker than a test when they are few. */
  public Usage only(Collection<JobSums> groups) {
    return only(groups.stream().mapToInt(JobSums::groupId).sorted().distinct().toArray());
  }

  private Usage only(int[] sortedIds) {
    return new Usage(cube, pricing, cells.only(sortedIds), () -> sums.get().only(sortedIds));
  }

  /** Whether the group of these sums passes the filter's conditions, whatever their time. */
  public boolean passes(JobSums sums) {
    return cells.passes(sums.groupId());
  }

  /** Zero where nothing was collected too. A figure for users comes from Spend, which knows. */
  public Totals total() {
    return total.get();
  }

  /** How many jobs meet a test that a coarse group can answer. */
  public long count(Predicate<JobGroup> test) {
    return coarseGroups().stream()
        .filter(sums -> test.test(sums.group()))
        .mapToLong(JobSums::jobs)
        .sum();
  }

  /** The costliest values of a dimension. */
  public List<Row> by(Dimension dimension, int limit) {
    return sums.get().top(dimension, limit, pricing);
  }

  /** The costliest of the given values of a dimension. */
  public List<Row> by(Dimension dimension, int limit, Collection<String> values) {
    return sums.get().top(dimension, limit, values, pricing);
  }

  /** By bucket, the rough cost of each of these values, and last that of all the others. */
  public double[][] series(
      Dimension dimension,
      List<@Nullable String> values,
      ToIntFunction<Instant> bucketOf,
      int buckets) {
    return cells.series(cube.index(dimension), values, bucketOf, buckets);
  }

  /** The sums of each group over the whole time. */
  public List<JobSums> groups() {
    return sums.get();
  }

  public List<JobSums> coarseGroups() {
    return coarseGroups.get();
  }

  /** Sums by group and bucket of time. A later time must never have an earlier bucket. */
  public void forEachBucket(ToIntFunction<Instant> bucketOf, BucketVisitor visitor) {
    cells.forEachBucket(false, bucketOf, visitor);
  }

  public void forEachCoarseBucket(ToIntFunction<Instant> bucketOf, BucketVisitor visitor) {
    cells.forEachBucket(true, bucketOf, visitor);
  }

  /** Visits the quarter-hours that have any usage, in order of time. */
  public void forEachQuarterHour(QuarterHourVisitor visitor) {
    cells.forEachQuarterHour(false, visitor);
  }

  public void forEachCoarseQuarterHour(QuarterHourVisitor visitor) {
    cells.forEachQuarterHour(true, visitor);
  }

  /**
   * A lower bound on the size of the largest few jobs, each whole even where only some of its
   * tables pass. Zero if there are too few to tell.
   */
  public double leastOfLargest(int jobs, Function<BillingClass, Weights> weights) {
    return cells.leastOfLargest(jobs, weights);
  }

  /** For a dimension in which each job has one value. */
  public Grouping grouping(Dimension dimension) {
    return cube.index(dimension);
  }

  /** Numbers each pair of a query and an account. */
  public Grouping queryAndUserGrouping() {
    return cube.queriesByUser();
  }

  /** Computes something of each group when it is first asked for; never null. For one thread. */
  public <T> Function<JobSums, T> perGroup(Function<JobSums, T> compute) {
    List<@Nullable T> known = new ArrayList<>(Collections.nCopies(cube.groupCount(), null));
    return sums -> {
      T value = known.get(sums.groupId());
      if (value == null) {
        value = compute.apply(sums);
        known.set(sums.groupId(), value);
      }
      return value;
    };
  }

  /**
   * Whether any loaded job has the value, passing the filter or not. A server loads all of history,
   * and a command only the periods that it has selected.
   */
  public boolean contains(Dimension dimension, @Nullable String value) {
    return cube.index(dimension).codeOf(value) >= 0;
  }

  /** Every value of any loaded job, in the sense of {@link #contains}. */
  public List<String> values(Dimension dimension) {
    return cube.index(dimension).values();
  }

  /** The name by which people know a value. */
  public String name(Dimension dimension, @Nullable String value) {
    return cube.name(dimension, value);
  }

  /** The label keys of all loaded jobs, the most useful to group by first. */
  public List<String> labelKeys() {
    return cube.labelKeys();
  }

  /** By key, the values of the labels whose key=value holds this lower-case text. */
  public Map<String, Set<String>> labelsLike(String text) {
    return cube.labelsLike(text);
  }

  private Totals sumAll() {
    CostAccumulator all = new CostAccumulator();
    forEachCoarse(all::add);
    return all.totals(pricing);
  }

  private List<JobSums> mergeGroups() {
    Map<Integer, JobSums> merged = new HashMap<>();
    forEachCoarse(sums -> merged.merge(cube.standIn(sums.groupId()), sums, JobSums::plus));
    return List.copyOf(merged.values());
  }

  private void forEachCoarse(Consumer<JobSums> visitor) {
    if (cells.passesAll()) {
      forEachCoarseBucket(start -> 0, (bucket, sums) -> visitor.accept(sums));
    } else {
      groups().forEach(visitor);
    }
  }
}
