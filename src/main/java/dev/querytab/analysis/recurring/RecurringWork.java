package dev.querytab.analysis.recurring;

import com.google.common.collect.Sets;
import dev.querytab.analysis.resultcache.CacheMissReason;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.pricing.Pricing;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that is still being run: a query, or jobs without text that do the same thing.
 *
 * @param parts its usage at its present pace
 */
public record RecurringWork(
    String key,
    @Nullable String fingerprint,
    String name,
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
   * @param days those on which it ran, as in {@link RunRate#counted}
   */
  public record Part(JobSums sums, int days) {
    public JobGroup group() {
      return sums.group();
    }
  }

  /** Refreshes go by their tables, since the text of all of them is the same. */
  public static String keyOf(JobGroup group) {
    return group.query() != null && !group.isViewRefresh()
        ? group.query().fingerprint()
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

  public long runs(Predicate<JobGroup> which) {
    return parts.stream()
        .filter(part -> which.test(part.group()))
        .mapToLong(part -> part.sums().jobs())
        .sum();
  }

  /** Whether such runs keep coming, as opposed to a bad spell or a fault since mended. */
  public boolean keepsHaving(Predicate<JobGroup> which) {
    return runRate.isHabit(
        parts.stream()
            .filter(part -> which.test(part.group()))
            .mapToInt(Part::days)
            .reduce(0, (some, more) -> some | more));
  }

  /** Those that execute, at its present pace. */
  public long monthlyRuns() {
    return (long) Math.ceil(runs(EXECUTED) * RunRate.MONTH / runRate.days());
  }

  /** The mean of the runs that executed. */
  public double bytesPerRun() {
    return parts.stream()
            .filter(part -> EXECUTED.test(part.group()))
            .mapToDouble(part -> part.sums().bytes())
            .sum()
        / Math.max(1, runs(EXECUTED));
  }

  /** Of those that could be priced, over the days of its pace. */
  public BigDecimal cost(Predicate<JobGroup> which) {
    CostAccumulator tally = new CostAccumulator();
    parts.stream().filter(part -> which.test(part.group())).forEach(part -> tally.add(part.sums()));
    return pricing.money(tally.units());
  }

  public BigDecimal monthly(Predicate<JobGroup> which) {
    return runRate.monthly(cost(which));
  }

  public double roughMonthly() {
    return parts.stream().mapToDouble(part -> part.sums().roughCost()).sum()
        * RunRate.MONTH
        / runRate.days();
  }

  /** Whether each run that executed is one of these statements, and there is any. */
  public boolean is(String... statementTypes) {
    return runs(EXECUTED) > 0
        && groups()
            .filter(EXECUTED)
            .allMatch(
                group ->
                    Arrays.asList(statementTypes)
                        .contains(group.billing().facts().statementType()));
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

  public static String withoutPartition(String table) {
    return table.indexOf('$') < 0 ? table : table.substring(0, table.indexOf('$'));
  }

  /** The table that a name in its text stands for; null for a view, or where it is in doubt. */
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
