package dev.querytab.analysis.spend;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.analysis.usage.CapacityBillGaps;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.CoveredTime;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Sums the priced jobs of a filter. */
public final class Spend {
  public static final int ALL_ROWS = Integer.MAX_VALUE - 1;

  /**
   * @param withAllJobs in which every project's jobs are in the store, and can be checked against
   *     the filter
   * @param withAnyJobs the days that have jobs, passing the filter or not
   * @param withoutBill in which a reservation's bill bears on the figure, and is not in the store
   */
  private record Days(
      List<DaySpend> sums,
      RangeSet<Instant> withAllJobs,
      RangeSet<Instant> withAnyJobs,
      RangeSet<Instant> withoutBill) {}

  private final ReadSession session;
  private final Filter filter;
  private final Coverage coverage;
  private final Supplier<Usage> selection;
  private final Supplier<UndecidedJobs> unchecked = Suppliers.memoize(this::findUnchecked);
  private final Supplier<RangeSet<Instant>> uncheckedDays =
      Suppliers.memoize(() -> unchecked.get().allDays());
  private final Supplier<Totals> total = Suppliers.memoize(this::sumAll);
  private final Supplier<Days> days = Suppliers.memoize(this::sumDays);

  public Spend(ReadSession session, Filter filter) {
    this.session = session;
    this.filter = filter;
    this.selection = Suppliers.memoize(() -> session.select(filter));
    this.coverage = new Coverage(session.summary().spans(), filter);
  }

  public ReadSession session() {
    return session;
  }

  public Filter filter() {
    return filter;
  }

  /** Of jobs alone. The days, and {@link #covered}, also know of reservations' bills. */
  public Coverage coverage() {
    return coverage;
  }

  public Usage usage() {
    return selection.get();
  }

  public Totals total() {
    return total.get();
  }

  /** Every day of the period, collected or not. */
  public List<DaySpend> days() {
    return days.get().sums();
  }

  public long daysWithData() {
    return datesWithData(day -> true).size();
  }

  /** The days that are at least partly collected and meet the test. */
  public List<LocalDate> datesWithData(Predicate<DaySpend> test) {
    return days().stream()
        .filter(day -> day.extent() != Coverage.Extent.MISSING && test.test(day))
        .map(DaySpend::day)
        .toList();
  }

  /** Whether the total is that of the whole period: every job, and every reservation's bill. */
  public boolean isWhole() {
    return days().stream().allMatch(day -> day.extent() == Coverage.Extent.COMPLETE);
  }

  /** Words to go before the total, if the days with data may well have cost more; else empty. */
  public String atLeast() {
    return total().cost() != null && (total().unpricedJobs() * 100 > total().jobs() || hasHoles())
        ? "at least "
        : "";
  }

  /** Whether a day is partial for more than being the store's first or last. */
  private boolean hasHoles() {
    return (uncheckedJobs() > 0 && !uncheckedDays().isEmpty())
        || days().stream()
            .filter(day -> day.extent() == Coverage.Extent.PARTIAL)
            .map(day -> filter.period().day(day.day()).range())
            .anyMatch(
                time ->
                    !coverage.sparse()
                        && coverage.surrounds(time)
                        && !uncheckedDays().intersects(time));
  }

  /** The days on which jobs came without what the filter asks about. */
  public RangeSet<Instant> uncheckedDays() {
    return uncheckedDays.get();
  }

  public ProjectCoverage coveredByProject() {
    RangeSet<Instant> sharedGaps = TreeRangeSet.create(filter.windows().complement());
    sharedGaps.addAll(withoutBill());
    return ProjectCoverage.of(
        coverage.completeByProject(days.get().withAnyJobs()), unchecked.get().days(), sharedGaps);
  }

  /** The part of the period whose whole cost is in the store. */
  public CoveredTime covered() {
    return coveredByJobs().within(withoutBill().complement());
  }

  /**
   * The part of the period that has every job, whatever became of reservations' bills. Where jobs
   * are too few to show when their file begins or ends, it is the days that have any.
   */
  public CoveredTime coveredByJobs() {
    return new CoveredTime(days.get().withAllJobs());
  }

  /** The days of jobs that the best-covered project has, for rates that go project by project. */
  public double mostDaysCovered() {
    return coverage.completeByProject(days.get().withAnyJobs()).values().stream()
        .mapToDouble(time -> new CoveredTime(time).within(filter.windows()).days())
        .reduce(coveredByJobs().days(), Math::max);
  }

  /** The part of the period that lacks the bill of a reservation which bears on the figure. */
  public RangeSet<Instant> withoutBill() {
    return days.get().withoutBill();
  }

  public Totals totalIn(CoveredTime time) {
    return time.isEmpty() ? Totals.UNKNOWN : usage().within(time.times()).total();
  }

  /** How much of an hour, or any other part of this day, is in the store. */
  public Coverage.Extent extent(DaySpend day, Range<Instant> time) {
    return extent(time, day.anyJobs(), withoutBill());
  }

  private Coverage.Extent extent(
      Range<Instant> time, boolean anyJobs, RangeSet<Instant> withoutBill) {
    Coverage.Extent ofJobs = coverage.extent(time, anyJobs);
    return ofJobs == Coverage.Extent.COMPLETE
            && (withoutBill.intersects(time) || uncheckedDays().intersects(time))
        ? Coverage.Extent.PARTIAL
        : ofJobs;
  }

  /** A day without any may still have a cost, since a reservation is billed regardless. */
  public boolean hasJobData(DaySpend day) {
    return day.anyJobs()
        || coverage.extent(filter.period().day(day.day()).range(), false)
            != Coverage.Extent.MISSING;
  }

  /** Days come in order, without those that are not collected. */
  public Breakdown by(Dimension dimension, int limit) {
    if (dimension.kind() == Dimension.Kind.DAY) {
      List<Breakdown.Line> lines =
          days().stream()
              .filter(day -> day.extent() != Coverage.Extent.MISSING)
              .map(
                  day ->
                      new Breakdown.Line(day.day().toString(), day.day().toString(), day.totals()))
              .toList();
      return new Breakdown(dimension, total(), lines, false);
    }
    return named(dimension, session.select(filter, dimension), total(), limit);
  }

  /** Those that ran jobs. */
  public List<String> projects() {
    return by(Dimension.Kind.PROJECT.dimension(), ALL_ROWS).rows().stream()
        .map(Breakdown.Line::key)
        .filter(project -> project != null && !project.equals(Condition.IDLE))
        .toList();
  }

  /** The spend that no team owns, by the accounts that could label it. */
  public Breakdown unowned(int limit) {
    Usage unowned = usage().where(Dimension.Kind.TEAM.dimension(), null);
    return named(
        Dimension.Kind.USER.dimension(),
        unowned,
        total().cost() == null ? total() : unowned.total(),
        limit);
  }

  private Breakdown named(Dimension dimension, Usage usage, Totals whole, int limit) {
    List<Usage.Row> rows = usage.by(dimension, limit + 1);
    boolean someUnknown =
        dimension.kind() == Dimension.Kind.TEAM
            ? ofUnknownTeam().jobs() > 0
            : (dimension.kind() == Dimension.Kind.LABEL || dimension.splitsJobs())
                && jobsLacking(dimension) > 0;
    List<Breakdown.Line> lines =
        rows.stream()
            .limit(limit)
            .map(
                row ->
                    new Breakdown.Line(
                        row.key(),
                        row.key() == null && someUnknown
                            ? dimension.unattributed().replace(")", ", or not exported)")
                            : usage.name(dimension, row.key()),
                        row.totals()))
            .toList();
    return new Breakdown(dimension, whole, lines, rows.size() > limit);
  }

  public long jobsLacking(Dimension dimension) {
    return usage().count(group -> group.lacks(dimension.kind()));
  }

  /** The jobs that came without what the team rules ask about. */
  public Totals ofUnknownTeam() {
    if (jobsLacking(Dimension.Kind.TEAM.dimension()) == 0) {
      return Totals.ZERO;
    }
    return usage().where(this::teamIsUnknown).total();
  }

  public boolean teamIsUnknown(JobGroup group) {
    return group.lacks(Dimension.Kind.TEAM, session.settings().attribution());
  }

  /** The jobs that may pass the filter, but came without what a condition asks about. */
  public long uncheckedJobs() {
    return unchecked.get().jobs();
  }

  private UndecidedJobs findUnchecked() {
    return UndecidedJobs.find(session, filter, usage());
  }

  /** Finding nothing means that nothing was spent only where all could be seen. */
  private Totals sumAll() {
    Totals sum = usage().total();
    return sum.jobs() == 0
            && sum.pricedCost().signum() == 0
            && (hasHoles() || days().stream().allMatch(day -> day.totals().cost() == null))
        ? Totals.UNKNOWN
        : sum;
  }

  private Days sumDays() {
    Period period = filter.period();
    TimeBuckets buckets = TimeBuckets.days(period);
    List<CostAccumulator> own = buckets.tally(usage());
    List<CostAccumulator> anyones =
        filter.conditions().isEmpty()
            ? own
            : buckets.tally(session.selectLike(usage(), Filter.all(period)));
    RangeSet<Instant> billGaps = CapacityBillGaps.of(session).under(filter);
    boolean hasIdle = admitsIdle();
    List<DaySpend> sums = new ArrayList<>();
    RangeSet<Instant> withAllJobs = TreeRangeSet.create();
    RangeSet<Instant> withAnyJobs = TreeRangeSet.create();
    RangeSet<Instant> withoutBill = TreeRangeSet.create();
    for (int index = 0; index < buckets.size(); index++) {
      LocalDate day = period.from().plusDays(index);
      if (filter.allows(Dimension.Kind.DAY, day.toString())) {
        boolean anyJobs = anyones.get(index).jobs() > 0;
        Range<Instant> time = buckets.range(index);
        withAllJobs.addAll(coverage.completePart(time, anyJobs));
        if (anyJobs) {
          withAnyJobs.add(time);
        }
        if (coverage.sparse() && anyJobs) {
          withAllJobs.add(time);
        }
        if (hasIdle || own.get(index).anyReserved()) {
          withoutBill.addAll(billGaps.subRangeSet(time));
        }
        Coverage.Extent extent = extent(time, anyJobs, withoutBill);
        // A job can end after the last moment that was collected.
        if (extent == Coverage.Extent.MISSING && !own.get(index).isEmpty()) {
          extent = Coverage.Extent.PARTIAL;
        }
        boolean unseen =
            extent == Coverage.Extent.MISSING
                || uncheckedDays().intersects(time)
                || (extent == Coverage.Extent.PARTIAL && !coverage.sparse());
        sums.add(
            new DaySpend(
                day,
                extent,
                anyJobs,
                unseen && own.get(index).isEmpty()
                    ? Totals.UNKNOWN
                    : own.get(index).totals(session.pricing())));
      }
    }
    withAllJobs.removeAll(uncheckedDays());
    return new Days(sums, withAllJobs, withAnyJobs, ImmutableRangeSet.copyOf(withoutBill));
  }

  private boolean admitsIdle() {
    return filter.conditions().stream()
        .map(condition -> condition.dimension().kind())
        .filter(kind -> kind != Dimension.Kind.LOCATION && kind != Dimension.Kind.DAY)
        .allMatch(kind -> filter.allows(kind, Condition.IDLE));
  }
}
