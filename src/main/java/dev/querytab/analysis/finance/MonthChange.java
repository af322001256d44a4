package dev.querytab.analysis.finance;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.explain.Cause;
import dev.querytab.analysis.explain.Causes;
import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.Memo;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;

/**
 * Why a month differs from the one before. Causes are found between periods of equal length, so the
 * days that only the longer month has are a row of their own, and so is storage.
 *
 * @param comparison the month's first days against as many of the last days before it
 * @param causes they sum to the change in compute, and in storage where that is known alike
 */
public record MonthChange(PeriodComparison comparison, List<Cause> causes) {
  private static final int MAX_CAUSES = 7;
  private static final Memo<List<Cause>> MEMO = new Memo<>(Memo.Lifetime.UNTIL_NEW_FACTS, 4);

  public static MonthChange of(ReadSession session, MonthlyBill before, MonthlyBill now) {
    Period month = now.period();
    int days = Math.min(month.length(), before.month().lengthOfMonth());
    Period compared = new Period(month.from(), month.from().plusDays(days - 1L), month.zone());
    PeriodComparison comparison =
        new PeriodComparison(
            new Spend(session, Filter.all(compared)), PeriodComparison.Against.PREVIOUS);
    return new MonthChange(
        comparison, MEMO.get(session, now.month(), () -> causes(comparison, before, now)));
  }

  private static List<Cause> causes(
      PeriodComparison comparison, MonthlyBill before, MonthlyBill now) {
    if (comparison.likeForLike() == null) {
      return List.of();
    }
    BigDecimal uncompared =
        now.compute()
            .pricedCost()
            .subtract(before.compute().pricedCost())
            .subtract(requireNonNull(comparison.delta()));
    BigDecimal storage =
        now.hasStorageLike(before) && now.storage().cost() != null
            ? now.storage().cost().subtract(requireNonNull(before.storage().cost()))
            : BigDecimal.ZERO;
    Stream<Cause> others =
        Stream.of(
            row(
                storage,
                now.state() == MonthlyBill.State.TO_DATE
                    ? "Storage, so far against a whole month."
                    : "Storage."),
            row(uncompared, lengths(comparison, before, now)),
            row(comparison.fromGaps(), "Time that is collected in only one of the two months."));
    return Stream.concat(
            Causes.main(comparison, MAX_CAUSES).stream(),
            others.filter(row -> row.delta().setScale(2, RoundingMode.HALF_UP).signum() != 0))
        .toList();
  }

  private static String lengths(PeriodComparison comparison, MonthlyBill before, MonthlyBill now) {
    Period month = now.period();
    int extra = month.length() - before.month().lengthOfMonth();
    if (extra == 0) {
      return "";
    }
    LocalDate firstCompared = comparison.before().filter().period().from();
    Period days =
        extra > 0
            ? Period.endingOn(month.to(), extra, month.zone())
            : Period.endingOn(firstCompared.minusDays(1), -extra, month.zone());
    return "The month is %s %s%s: the cost of %s."
        .formatted(
            Formats.count(Math.abs(extra), "day"),
            extra > 0 ? "longer" : "shorter",
            month.length() < now.month().lengthOfMonth() ? " so far" : "",
            Formats.period(days));
  }

  private static Cause row(BigDecimal delta, String sentence) {
    return Cause.unnamed(delta, sentence, List.of());
  }
}
