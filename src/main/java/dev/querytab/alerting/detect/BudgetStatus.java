package dev.querytab.alerting.detect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Range;
import dev.querytab.analysis.explain.CostProjection;
import dev.querytab.analysis.explain.DailyCostModel;
import dev.querytab.analysis.explain.StoredDays;
import dev.querytab.analysis.spend.Breakdown;
import dev.querytab.analysis.spend.DaySpend;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.SpendNotes;
import dev.querytab.analysis.storagecost.StorageCosts;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.facts.Accounts;
import dev.querytab.model.filter.Budget;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.TextStyle;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How much of a budget is used in its current term, and the forecast for the rest.
 *
 * @param used null if none of the term is collected; for a budget on each user, the heaviest user's
 * @param user that heaviest user
 * @param forecast for the whole term; null if that is over, or without a week of complete days
 * @param likely the range around the forecast of a quarter or a year
 * @param notForecast words to follow the forecast, if it leaves projects out
 * @param gaps what the use leaves out, such as "2 days without data"
 * @param runsOut the day on which the amount was, or is forecast to be, used up; null if it lasts
 * @param warning names a value of its filter that no job has, if nothing is used
 */
public record BudgetStatus(
    Budget budget,
    Period term,
    @Nullable Double used,
    @Nullable String user,
    @Nullable Double forecast,
    @Nullable Range<Double> likely,
    String notForecast,
    @Nullable LocalDate runsOut,
    boolean withStorage,
    List<String> gaps,
    List<Day> days,
    List<String> notes,
    @Nullable String warning) {

  /**
   * The running totals on one day of the term. The extent is null for a future day. The plan is
   * what would be used by then if the amount were spread evenly.
   */
  public record Day(
      LocalDate day,
      Coverage.@Nullable Extent extent,
      @Nullable Double used,
      @Nullable Double forecast,
      double plan) {}

  /** The use runs to the last day with data, as a month's total does on every page. */
  public static BudgetStatus of(ReadSession session, Budget budget, LocalDate today) {
    ZoneId zone = session.settings().zone();
    Period term = budget.term().around(today, zone);
    Period stored = StoredDays.soFar(session, new Period(term.from(), today, zone));
    LocalDate lastStored = stored.to();
    Spend soFar = new Spend(session, new Filter(stored, budget.conditions()));
    String user = budget.eachUser() ? heaviestUser(soFar, budget) : null;
    List<Condition> conditions =
        user == null
            ? budget.conditions()
            : soFar.filter().and(new Condition(Dimension.Kind.USER.dimension(), user)).conditions();
    int daysRead = Math.max(DailyCostModel.HISTORY_DAYS, stored.length());
    BudgetUsage usage =
        new BudgetUsage(
            session, budget, new Filter(Period.endingOn(lastStored, daysRead, zone), conditions));
    CostProjection projection =
        StoredDays.isOver(soFar, term.to()) ? null : usage.projectionBefore(lastStored.plusDays(1));
    double amount = budget.amount().doubleValue();
    // Today's level says nothing of a gap months ago, so a long term's gaps are left unfilled.
    List<LocalDate> forecastDays =
        term.days().stream()
            .filter(date -> !budget.term().isLong() || !date.isBefore(lastStored))
            .toList();
    double toCome = 0;
    double used = 0;
    double expected = 0;
    LocalDate runsOut = null;
    List<Day> days = new ArrayList<>();
    for (LocalDate date : term.days()) {
      boolean past = !date.isAfter(lastStored);
      DaySpend day = usage.day(date);
      double storage = requireNonNullElse(usage.storageOn(date), 0.0);
      double spent = BudgetUsage.of(budget, day.totals());
      used += past ? spent + storage : 0;
      double more =
          projection == null || date.isBefore(forecastDays.get(0)) ? 0 : projection.toCome(date);
      toCome += more;
      expected += storage + spent + more;
      // The term's last day may be stored in part, and run out in what is left of it.
      boolean forecastCounts = projection != null && (!past || date.equals(term.to()));
      if (runsOut == null && (used >= amount || (forecastCounts && expected >= amount))) {
        runsOut = date;
      }
      days.add(
          new Day(
              date,
              date.isAfter(today) ? null : day.extent(),
              past ? used : null,
              projection == null || date.isBefore(lastStored) ? null : expected,
              amount * (days.size() + 1) / term.length()));
    }
    boolean withStorage = stored.days().stream().anyMatch(date -> usage.storageOn(date) != null);
    boolean known = soFar.total().cost() != null;
    Range<Double> likely = null;
    if (known && projection != null && budget.term().isLong()) {
      double margin = projection.margin(forecastDays);
      likely = Range.closed(expected - Math.min(margin, toCome), expected + margin);
    }
    return new BudgetStatus(
        budget,
        term,
        known ? used : null,
        user,
        known && projection != null ? expected : null,
        likely,
        projection == null ? "" : projection.leftOutSuffix(),
        known ? runsOut : null,
        withStorage,
        gaps(soFar, budget, today, withStorage),
        days,
        SpendNotes.of(soFar),
        used > 0 ? null : SpendNotes.unheardOf(session, soFar.filter()).orElse(null));
  }

  /** Today does not count as a gap while it is the newest day, which is always incomplete. */
  private static List<String> gaps(
      Spend soFar, Budget budget, LocalDate today, boolean withStorage) {
    Period period = soFar.filter().period();
    long missing =
        soFar.days().size()
            - soFar.daysWithData()
            + Math.max(0, ChronoUnit.DAYS.between(period.to(), today) - 1);
    long partial =
        soFar.days().stream()
            .filter(day -> day.extent() == Coverage.Extent.PARTIAL)
            .map(DaySpend::day)
            .filter(
                day -> day.isBefore(today) || soFar.coverage().surrounds(period.day(day).range()))
            .count();
    long jobs = budget.unit() == Budget.Unit.MONEY ? soFar.total().unpricedJobs() : 0;
    long datasets = withStorage ? new StorageCosts(soFar.session()).unpriced(soFar.filter()) : 0;
    return Stream.of(
            missing == 0 ? null : Formats.count(missing, "day") + " without data",
            partial == 0 ? null : Formats.count(partial, "day") + " collected in part",
            soFar.undecidedJobs() == 0
                ? null
                : Formats.count(soFar.undecidedJobs(), "job") + " that may belong to it",
            jobs == 0 ? null : Formats.count(jobs, "unpriced job"),
            datasets == 0 ? null : Formats.count(datasets, "unpriced dataset"))
        .filter(Objects::nonNull)
        .toList();
  }

  private static @Nullable String heaviestUser(Spend spend, Budget budget) {
    return spend.by(Dimension.Kind.USER.dimension(), Spend.ALL_ROWS).rows().stream()
        .filter(line -> line.key() != null)
        .max(Comparator.comparingDouble(line -> BudgetUsage.of(budget, line.totals())))
        .map(Breakdown.Line::key)
        .orElse(null);
  }

  public boolean over() {
    return used != null && used >= budget.amount().doubleValue();
  }

  /**
   * Whether it is unclear if it will last: its use is unknown, or has gaps that no forecast fills.
   */
  public boolean isOutlookUnknown() {
    return runsOut == null
        && (used == null
            || warning != null
            || ((forecast == null || budget.term().isLong()) && !gaps.isEmpty()));
  }

  /** Whether it is forecast to last, but the top of the likely range would not. */
  public boolean isAtRisk() {
    return runsOut == null
        && likely != null
        && likely.upperEndpoint() > budget.amount().doubleValue();
  }

  public String sentence(Formats formats) {
    return (use(formats)
            + (withStorage && used != null
                ? ", with storage estimated from daily snapshots. "
                : ". ")
            + (warning == null ? outlook(formats) : warning))
        .strip();
  }

  /** Such as "$80 of $100 used (80%)". */
  public String use(Formats rounded) {
    Formats formats = fineEnough(rounded);
    String amount = budget.show(budget.amount().doubleValue(), formats);
    if (used == null) {
      return "How much of " + amount + " is used is unknown";
    }
    return (user == null ? "" : Accounts.shorten(user) + ", the heaviest user: ")
        + "%s of %s used (%s)"
            .formatted(
                budget.show(used, formats),
                amount,
                Formats.wholePercent(
                    Math.min(
                        used / budget.amount().doubleValue(), over() ? Double.MAX_VALUE : 0.99)));
  }

  /**
   * Sentences on what the use leaves out and where the term will end; empty if there is neither.
   */
  public String outlook(Formats rounded) {
    Formats formats = fineEnough(rounded);
    if (used == null || warning != null) {
      return "";
    }
    String atLeast =
        gaps.isEmpty() ? "" : "It may be more, because of " + String.join(" and ", gaps) + ". ";
    if (over()) {
      return atLeast + "It ran out on " + Formats.day(requireNonNull(runsOut)) + ".";
    }
    if (forecast == null) {
      return atLeast.strip();
    }
    return atLeast
        + "Forecast: about "
        + budget.show(forecast, formats)
        + range(formats)
        + notForecast
        + runningOut()
        + ".";
  }

  /** Exact, if rounding would make the use or the forecast look like the amount. */
  private Formats fineEnough(Formats rounded) {
    boolean hidden =
        Stream.of(used, forecast)
            .anyMatch(
                value ->
                    value != null
                        && !rounded.apart(BigDecimal.valueOf(value), budget.amount()).rounded());
    return hidden ? rounded.exact() : rounded;
  }

  private String range(Formats formats) {
    if (likely == null) {
      return "";
    }
    String low = budget.show(likely.lowerEndpoint(), formats);
    String high = budget.show(likely.upperEndpoint(), formats);
    return (low.equals(high) ? "" : " (likely " + low + " to " + high + ")")
        + (gaps.isEmpty() ? "" : ", plus what is missing");
  }

  /** Months ahead, a day would be false precision. */
  private String runningOut() {
    if (runsOut == null) {
      return "";
    }
    long daysAhead =
        days.stream().filter(day -> day.used() == null && !day.day().isAfter(runsOut)).count();
    return daysAhead > 31
        ? ", running out around " + runsOut.getMonth().getDisplayName(TextStyle.FULL, Locale.US)
        : ", running out on " + Formats.day(runsOut);
  }
}
