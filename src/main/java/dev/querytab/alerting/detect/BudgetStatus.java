package dev.querytab.alerting.detect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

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
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How much of a budget is used in its current term, and the forecast for the rest.
 *
 * @param used null if none of the term is collected; for a budget on each user, the heaviest user's
 * @param user that heaviest user
 * @param forecast for the whole term; null if that is over, or without a week of complete days
 * @param notForecast words to follow the forecast, if it leaves projects out
 * @param gaps what the use leaves out, such as "2 days without data"
 * @param runsOut the day on which the amount was, or is forecast to be, used up; null if it lasts
 */
public record BudgetStatus(
    Budget budget,
    Period term,
    @Nullable Double used,
    @Nullable String user,
    @Nullable Double forecast,
    String notForecast,
    @Nullable LocalDate runsOut,
    boolean withStorage,
    List<String> gaps,
    List<Day> days,
    List<String> notes) {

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
    BudgetUsage usage =
        new BudgetUsage(
            session,
            budget,
            new Filter(Period.endingOn(lastStored, DailyCostModel.HISTORY_DAYS, zone), conditions));
    CostProjection projection =
        StoredDays.isOver(soFar, term.to()) ? null : usage.projectionBefore(lastStored.plusDays(1));
    double amount = budget.amount().doubleValue();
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
      expected += storage + spent + (projection == null ? 0 : projection.toCome(date));
      if (runsOut == null && (past ? used >= amount : projection != null && expected >= amount)) {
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
    return new BudgetStatus(
        budget,
        term,
        known ? used : null,
        user,
        known && projection != null ? expected : null,
        projection == null ? "" : projection.leftOutSuffix(),
        known ? runsOut : null,
        withStorage,
        gaps(soFar, budget, today, withStorage),
        days,
        SpendNotes.of(soFar));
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

  /** Whether it is unclear if it will last: its use is unknown, or has gaps and no forecast. */
  public boolean isOutlookUnknown() {
    return runsOut == null && (used == null || (forecast == null && !gaps.isEmpty()));
  }

  public String sentence(Formats rounded) {
    boolean hidden =
        Stream.of(used, forecast)
            .anyMatch(
                value ->
                    value != null
                        && !rounded.apart(BigDecimal.valueOf(value), budget.amount()).rounded());
    Formats formats = hidden ? rounded.exact() : rounded;
    String amount = budget.show(budget.amount().doubleValue(), formats);
    if (used == null) {
      return "How much of " + amount + " is used is unknown.";
    }
    String use =
        (user == null ? "" : Accounts.shorten(user) + ", the heaviest user: ")
            + budget.show(used, formats)
            + " of "
            + amount
            + " used ("
            + Formats.wholePercent(
                Math.min(used / budget.amount().doubleValue(), over() ? Double.MAX_VALUE : 0.99))
            + ")"
            + (withStorage ? ", with storage estimated from daily snapshots." : ".")
            + (gaps.isEmpty() ? "" : " It may be more, with " + String.join(", ", gaps) + ".");
    if (over()) {
      return use + " It ran out on " + Formats.day(requireNonNull(runsOut)) + ".";
    }
    return forecast == null
        ? use
        : use
            + " Forecast: about "
            + budget.show(forecast, formats)
            + notForecast
            + (runsOut == null ? "." : ", running out on " + Formats.day(runsOut) + ".");
  }
}
