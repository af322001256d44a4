package dev.querytab.analysis.recurring;

import com.google.common.collect.Sets;
import dev.querytab.analysis.resultcache.CacheMissReason;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.model.workloads.WorkloadKey;
import dev.querytab.pricing.Pricing;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A piece of work that has not stopped: one query, or the jobs without text that do the same thing.
 * It may not have run often enough yet to count as recurring; see {@link #recurs}.
 *
 * @param fingerprint null for jobs without text, and for refreshes of materialized views
 * @param workload the one that it mainly runs for
 * @param outsideProduction whether it runs only in CI or development, for a workload that also runs
 *     in production
 * @param parts its usage on the days that its run rate counts
 */
public record RecurringWork(
    String key,
    @Nullable String fingerprint,
    String name,
    WorkloadKey workload,
    boolean outsideProduction,
    RunRate runRate,
    List<Part> parts,
    Pricing pricing) {
  public static final Predicate<JobGroup> ALL = group -> true;
  public static final Predicate<JobGroup> ON_DEMAND = group -> group.billing().rate().perByte() > 0;
  public static final Predicate<JobGroup> UNPRICED = group -> group.billing().unpriced();
  public static final Predicate<JobGroup> RESERVED = group -> group.billing().reserved();

  /** The runs that did their work, as opposed to failing or being answered by the cache. */
  public static final Predicate<JobGroup> EXECUTED =
      group -> !group.billing().failed() && !group.billing().cacheHit();

  /**
   * The usage of one job group.
   *
   * @param days the days on which the group ran, as a set of {@link RunRate#dayBit}s
   */
  public record Part(JobGroup group, JobSums sums, int days) {}

  /** Null for a view's refreshes too, since all refreshes have the same text. */
  public static @Nullable String fingerprintOf(JobGroup group) {
    return group.query() == null || group.isViewRefresh() ? null : group.query().fingerprint();
  }

  /** Identifies a group's work. Findings store these keys, so their form must not change. */
  public static String keyOf(JobGroup group) {
    String fingerprint = fingerprintOf(group);
    return fingerprint != null
        ? fingerprint
        : String.join(
            " ",
            String.valueOf(group.tool()),
            String.valueOf(group.billing().facts().jobType()),
            String.valueOf(group.destination()),
            String.valueOf(group.tablesRead()));
  }

  public static Predicate<JobGroup> missed(CacheMissReason reason) {
    return group -> reason.name().equals(group.cacheMiss());
  }

  public Stream<JobGroup> groups() {
    return parts.stream().map(Part::group);
  }

  /** The share of its cost that each workload has, by key. Empty if it costs nothing. */
  public Map<String, Double> sharesOfWorkloads() {
    double all = parts.stream().mapToDouble(part -> part.sums().roughCost()).sum();
    return parts.stream()
        .filter(part -> part.sums().roughCost() > 0)
        .collect(
            Collectors.toMap(
                part -> part.group().workload(),
                part -> part.sums().roughCost() / all,
                Double::sum,
                TreeMap::new));
  }

  /** Whether it has run on enough days to be expected again. */
  public boolean recurs() {
    return runRate.recurring();
  }

  public boolean usesReservation() {
    return runs(RESERVED) > 0;
  }

  public boolean refreshesView() {
    return groups().anyMatch(JobGroup::isViewRefresh);
  }

  /**
   * Whether it stores a query's whole result as a table, so is meant to read all of its sources.
   */
  public boolean buildsTable() {
    return !tablesWritten().isEmpty() && isOnly("SELECT", "CREATE_TABLE_AS_SELECT");
  }

  public long runs(Predicate<JobGroup> which) {
    return parts(which).mapToLong(part -> part.sums().jobs()).sum();
  }

  /** Whether such runs are regular, and not a few bad days or a fault that has been fixed. */
  public boolean keepsHappening(Predicate<JobGroup> which) {
    return runRate.isRegular(
        parts(which).mapToInt(Part::days).reduce(0, (some, more) -> some | more));
  }

  /** How many runs execute in a month. */
  public long monthlyRuns() {
    return (long) Math.ceil(runs(EXECUTED) * RunRate.MONTH / runRate.days());
  }

  /** Over the runs that executed. */
  public double meanBytesPerRun() {
    return parts(EXECUTED).mapToDouble(part -> part.sums().bytes()).sum()
        / Math.max(1, runs(EXECUTED));
  }

  /** What the matching runs cost on the days that the run rate counts, without unpriced runs. */
  public BigDecimal cost(Predicate<JobGroup> which) {
    CostAccumulator sum = new CostAccumulator();
    parts(which).forEach(part -> sum.add(part.sums()));
    return pricing.money(sum.units());
  }

  public BigDecimal monthly(Predicate<JobGroup> which) {
    return runRate.monthly(cost(which));
  }

  public static BigDecimal monthlySum(Collection<RecurringWork> all, Predicate<JobGroup> which) {
    return all.stream().map(work -> work.monthly(which)).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  public static double roughMonthlySum(Collection<RecurringWork> all) {
    return all.stream().mapToDouble(RecurringWork::roughMonthly).sum();
  }

  /** For ranking and thresholds. A figure to quote comes from {@link #monthly}. */
  public double roughMonthly() {
    return parts.stream().mapToDouble(part -> part.sums().roughCost()).sum()
        * RunRate.MONTH
        / runRate.days();
  }

  /** Whether any run executed, and all that did are statements of these types. */
  public boolean isOnly(String... statementTypes) {
    return runs(EXECUTED) > 0
        && groups()
            .filter(EXECUTED)
            .allMatch(
                group ->
                    Arrays.asList(statementTypes)
                        .contains(group.billing().facts().statementType()));
  }

  private Stream<Part> parts(Predicate<JobGroup> which) {
    return parts.stream().filter(part -> which.test(part.group()));
  }

  public Set<String> tablesRead() {
    return groups()
        .map(JobGroup::tablesRead)
        .filter(Objects::nonNull)
        .flatMap(List::stream)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public Set<String> tablesWritten() {
    return groups()
        .map(JobGroup::destination)
        .filter(Objects::nonNull)
        .map(RecurringWork::withoutPartition)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The tables that any of the work reads or writes, in the work's order. */
  public static List<String> tablesOf(Collection<RecurringWork> all) {
    return all.stream()
        .flatMap(work -> Stream.concat(work.tablesRead().stream(), work.tablesWritten().stream()))
        .distinct()
        .toList();
  }

  public static String withoutPartition(String table) {
    return table.indexOf('$') < 0 ? table : table.substring(0, table.indexOf('$'));
  }

  /**
   * The table that a name in the query's text stands for; null for a view, or if it is ambiguous.
   */
  public @Nullable String resolve(String written) {
    boolean hasDataset = written.indexOf('.') >= 0;
    List<String> found =
        Sets.union(tablesRead(), tablesWritten()).stream()
            .filter(
                table ->
                    table.equals(written)
                        || (hasDataset
                            ? groups()
                                .anyMatch(group -> table.equals(group.project() + "." + written))
                            : table.endsWith("." + written)))
            .toList();
    return found.size() == 1 ? found.get(0) : null;
  }
}
