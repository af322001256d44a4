package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.querytab.analysis.spend.Caveat;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.CoveredTime;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A period set against an earlier one of the same length. Only the projects and times that are
 * fully collected in both are compared, so that a gap in the data does not look like a change.
 */
public final class PeriodComparison {
  public enum Against {
    /** The one just before. */
    PREVIOUS,
    /** The last that starts on the same weekday, which is fairer to periods of a few days. */
    WEEK;

    int daysBack(Period period) {
      return this == PREVIOUS ? period.length() : (period.length() + 6) / 7 * 7;
    }
  }

  private static final double MATERIAL_SHARE = 0.1;
  private static final double NEARLY_ALL = 0.98;

  /** In days: an hour may be lost to a change of the clocks. */
  private static final double CLOCK_CHANGE = 0.05;

  private final Spend now;
  private final Spend before;
  private final Usage comparedNow;
  private final Usage comparedBefore;
  private final Usage usageOfBoth;
  private final ComparableScope scope;
  private final Period bothPeriods;
  private final CoveredTime earlierTime;
  private final List<LocalDate> unevenDays;

  public PeriodComparison(Spend spend, Against against) {
    this(spend, against, Instant.MAX);
  }

  /** Compares nothing from a time on, as for an alert that is replayed. */
  public PeriodComparison(Spend spend, Against against, Instant until) {
    ReadSession session = spend.session();
    Filter filter = spend.filter().withDaysAsPeriod();
    Period period = filter.period();
    int daysBack = against.daysBack(period);
    Filter earlier =
        filter.during(
            new Period(
                period.from().minusDays(daysBack), period.to().minusDays(daysBack), period.zone()));
    Filter both = filter.during(new Period(earlier.period().from(), period.to(), period.zone()));
    Usage whole = session.select(both);
    now = filter.equals(spend.filter()) ? spend : new Spend(session, filter);
    before = new Spend(session, earlier);
    scope = ComparableScope.of(new Spend(session, both), period, daysBack).before(until);
    bothPeriods = both.period();
    unevenDays = List.of();
    earlierTime = scope.time().plusDays(-daysBack, period.zone());
    usageOfBoth = scope.narrow(whole);
    comparedNow = scope.narrow(session.select(filter)).within(scope.time().times());
    comparedBefore = scope.narrow(session.select(earlier)).within(earlierTime.times());
  }

  private PeriodComparison(
      PeriodComparison whole, ComparableScope narrower, List<LocalDate> unevenDays) {
    now = whole.now;
    before = whole.before;
    scope = narrower;
    bothPeriods = whole.bothPeriods;
    earlierTime = scope.time().plusDays(-whole.daysBack(), bothPeriods.zone());
    usageOfBoth = whole.usageOfBoth;
    comparedNow = whole.comparedNow.within(scope.time().times());
    comparedBefore = whole.comparedBefore.within(earlierTime.times());
    this.unevenDays = unevenDays;
  }

  private int daysBack() {
    return bothPeriods.length() - now.filter().period().length();
  }

  /** For the change of a workload: also without any {@link UnevenDays}, and their matching days. */
  public PeriodComparison ofWorkloads() {
    List<LocalDate> uneven = UnevenDays.in(compared(), bothPeriods);
    ComparableScope narrower =
        uneven.isEmpty()
            ? scope
            : scope.without(
                UnevenDays.times(uneven, bothPeriods), now.filter().period(), daysBack());
    return narrower.equals(scope) ? this : new PeriodComparison(this, narrower, uneven);
  }

  /** Which days {@link #ofWorkloads} left out, and why; null if none. */
  public @Nullable String unevenDaysNote() {
    return unevenDays.isEmpty()
        ? null
        : "Some jobs of %s came without their text, labels or account, so workloads are not compared on those days or their matches. Import them in full."
            .formatted(Formats.some(Lists.transform(unevenDays, Formats::day)));
  }

  public Spend now() {
    return now;
  }

  public Spend before() {
    return before;
  }

  /** The compared projects, from the start of the earlier period to the end of the later. */
  Usage usageOfBoth() {
    return usageOfBoth;
  }

  Period bothPeriods() {
    return bothPeriods;
  }

  /** The time, in or between both periods, that has all of the compared projects. */
  CoveredTime covered() {
    return scope.covered();
  }

  /** Words to follow a change, such as " without lab"; empty if every project is compared. */
  public String leftOutSuffix() {
    return scope.leftOutSuffix();
  }

  /** The compared times of both periods. */
  Usage compared() {
    return usageOfBoth.within(comparedTimes());
  }

  RangeSet<Instant> comparedTimes() {
    return ImmutableRangeSet.copyOf(scope.time().times()).union(earlierTime.times());
  }

  /** Whether all that is collected of the later period is compared. */
  boolean comparesAllOfLater() {
    return scope.leftOut().isEmpty() && scope.time().times().enclosesAll(now.covered().times());
  }

  /**
   * The jobs whose runs are counted: if it can be, all the later period's, as on a workload's page.
   */
  Usage counted() {
    return comparesAllOfLater()
        ? usageOfBoth.within(
            ImmutableRangeSet.copyOf(earlierTime.times())
                .union(ImmutableRangeSet.of(now.filter().period().range())))
        : compared();
  }

  /** Keeps only the compared projects. */
  Usage narrow(Usage usage) {
    return scope.narrow(usage);
  }

  Key<Boolean> isLater() {
    return Key.since(now.filter().period().start());
  }

  public boolean isGap(Cause cause) {
    return cause.detail().equals(gapSentence());
  }

  /** What {@link #fromGaps} is. */
  String gapSentence() {
    Period later = now.filter().period();
    if (scope.leftOut().isEmpty()
        && scope
            .time()
            .times()
            .encloses(Range.closedOpen(later.start(), later.day(later.to()).start()))
        && !now.covered().times().encloses(later.range())) {
      boolean today = later.to().equals(later.dayOf(now.session().now()));
      return (today ? "Today" : "The last day") + " is incomplete.";
    }
    return "Not compared: %sdays with data missing in one period."
        .formatted(leftOutSuffix().isEmpty() ? "" : "projects or ");
  }

  /** The like-for-like change of one value's jobs. */
  BigDecimal changeIn(Dimension dimension, String value) {
    Usage both = compared().where(dimension, value);
    return both.within(scope.time().times())
        .total()
        .pricedCost()
        .subtract(both.within(earlierTime.times()).total().pricedCost());
  }

  /** The difference between the two totals, gaps and all; null if either is unknown. */
  public @Nullable BigDecimal delta() {
    BigDecimal cost = now.total().cost();
    BigDecimal earlier = before.total().cost();
    return cost == null || earlier == null ? null : cost.subtract(earlier);
  }

  /** The difference over the times that are in both; null if there are none. */
  public @Nullable BigDecimal likeForLike() {
    return delta() == null || scope.time().isEmpty()
        ? null
        : comparedNow.total().pricedCost().subtract(comparedBefore.total().pricedCost());
  }

  /** The part of the difference that comes from times which only one period has. */
  public BigDecimal fromGaps() {
    return requireNonNullElse(delta(), BigDecimal.ZERO)
        .subtract(requireNonNullElse(likeForLike(), BigDecimal.ZERO));
  }

  /** The like-for-like difference as a share of the earlier cost; null if that was nothing. */
  public @Nullable Double change() {
    BigDecimal difference = likeForLike();
    BigDecimal earlier = comparedBefore.total().pricedCost();
    return difference == null || earlier.signum() == 0 || unevenlyPriced()
        ? null
        : difference.doubleValue() / earlier.doubleValue();
  }

  /** Everything to know before quoting the change. */
  public List<String> notes() {
    return notes(true);
  }

  /** For pages: without an estimate that is too small to matter. */
  public List<String> materialNotes() {
    return notes(false);
  }

  private List<String> notes(boolean all) {
    long unpriced = now.total().unpricedJobs() + before.total().unpricedJobs();
    BigDecimal estimated = now.total().estimatedCost().add(before.total().estimatedCost());
    List<String> behind = now.coverage().sourcesBehind(bothPeriods);
    List<String> notes = new ArrayList<>();
    Optional.ofNullable(timesLeftOut()).ifPresent(notes::add);
    if (!behind.isEmpty()) {
      notes.add(
          "Less is collected for %s than for the rest. Filter by project to compare one in full."
              .formatted(Formats.some(behind)));
    }
    if (unpriced > 0) {
      notes.add("Both totals exclude " + Formats.count(unpriced, "job") + " of unknown cost.");
    }
    BigDecimal whole = all ? BigDecimal.ZERO : requireNonNullElse(likeForLike(), BigDecimal.ZERO);
    if (Caveat.isMaterial(estimated.doubleValue(), whole.doubleValue())) {
      String amount = now.session().settings().formats().money(estimated);
      notes.add(amount + " of the two totals is estimated, not measured.");
    }
    return notes;
  }

  /** Whether far more of one period's jobs are unpriced, which would look like a change. */
  public boolean unevenlyPriced() {
    return differ(unpriced(comparedNow), unpriced(comparedBefore));
  }

  private static double unpriced(Usage usage) {
    return (double) usage.total().unpricedJobs() / Math.max(1, usage.total().jobs());
  }

  /** Whether one period has this dimension for far more of its jobs than the other. */
  boolean unevenlyKnown(Dimension.Kind kind) {
    return differ(lacking(comparedNow, kind), lacking(comparedBefore, kind));
  }

  private static double lacking(Usage usage, Dimension.Kind kind) {
    return (double) usage.count(jobs -> jobs.lacks(kind)) / Math.max(1, usage.count(jobs -> true));
  }

  /** Whether two shares, from 0 to 1, are materially different. */
  static boolean differ(double first, double second) {
    return Math.abs(first - second) > MATERIAL_SHARE;
  }

  /** A sentence on what is not compared; null if the whole of both periods is. */
  public @Nullable String timesLeftOut() {
    if (before.total().cost() == null && before.undecidedJobs() > 0) {
      return "Some jobs of %s came without the column that the filter asks about, so there is nothing to compare with."
          .formatted(Formats.period(before.filter().period()));
    }
    if (before.total().cost() == null) {
      return "There is no priced data for %s, so there is nothing to compare with."
          .formatted(Formats.period(before.filter().period()));
    }
    if (scope.time().isEmpty()) {
      return "Too little of this period is fully collected in both, so the two cannot be compared.";
    }
    if (now.coverage().sparse() && comparesAll()) {
      return "The export has too few jobs to show whether it covers both periods, so they are compared as they stand.";
    }
    List<String> limits = new ArrayList<>();
    if (!comparesAll()) {
      limits.add("only the " + daysCompared() + " that both periods have in full");
    }
    if (!scope.leftOut().isEmpty()) {
      limits.add(leftOutSuffix().strip() + ", for which the periods are not collected alike");
    }
    return limits.isEmpty()
        ? null
        : "Compared like for like: " + String.join(", and ", limits) + ".";
  }

  private String daysCompared() {
    int days = now.filter().period().length();
    return Formats.decimal(scope.time().days()) + " of " + Formats.count(days, "day");
  }

  private boolean comparesAll() {
    return scope.time().days() > now.filter().period().length() - CLOCK_CHANGE;
  }

  /**
   * Words to follow the period's cost, such as ", up 12%". They name the days compared if those
   * leave out a day or some of the cost, and are empty if the change is unknown.
   */
  public String trend() {
    Double change = change();
    boolean unevenDays = now.daysWithData() != before.daysWithData();
    if (change == null || (now.coverage().sparse() && unevenDays)) {
      return "";
    }
    double cost = scope.narrow(now.usage()).total().pricedCost().doubleValue();
    boolean ofAllTheCost =
        comparesAll()
            || (scope.time().days() > now.filter().period().length() - 1 + CLOCK_CHANGE
                && cost > 0
                && comparedNow.total().pricedCost().doubleValue() >= NEARLY_ALL * cost);
    String direction =
        Math.abs(change) < 0.005
            ? "the same as before"
            : (change > 0 ? "up " : "down ") + Formats.wholePercent(Math.abs(change));
    String limit = ofAllTheCost ? "" : " on the " + daysCompared() + " that can be compared";
    return ", " + direction + leftOutSuffix() + limit;
  }

  public String headline(Formats formats) {
    BigDecimal difference = likeForLike();
    if (difference == null) {
      return "Whether spend changed is unknown.";
    }
    if (unevenlyPriced()) {
      return "Whether spend changed is unknown: %s of its jobs could not be priced, against %s before."
          .formatted(
              Formats.percent(unpriced(comparedNow)), Formats.percent(unpriced(comparedBefore)));
    }
    boolean hasGaps = fromGaps().signum() != 0;
    String against =
        hasGaps || !leftOutSuffix().isEmpty() ? ", like for like" + leftOutSuffix() + "," : "";
    against += " against " + Formats.period(before.filter().period()) + ".";
    if (hasGaps && !leftOutSuffix().isEmpty()) {
      against += " What cannot be compared adds " + formats.signedMoney(fromGaps()) + ".";
    }
    if (difference.signum() == 0) {
      return "Spend did not change" + against;
    }
    Double share = change();
    String percent = share == null ? "" : " (" + Formats.percent(Math.abs(share)) + ")";
    String verb = difference.signum() > 0 ? "rose" : "fell";
    return "Spend " + verb + " by " + formats.money(difference.abs()) + percent + against;
  }
}
