package dev.querytab.analysis.finance;

import dev.querytab.analysis.spend.Amounts;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.SpendNotes;
import dev.querytab.analysis.storagecost.StorageCosts;
import dev.querytab.analysis.usage.Memo;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.filter.Budget;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a budget's term had used by the end of one of its months.
 *
 * @param spent null if it is unknown
 * @param plan the amount's share of the term's days so far
 * @param whole whether nothing of those days is missing from what was spent
 * @param warning names a value of its filter that no job has, if nothing was spent
 */
public record BudgetUse(
    Budget budget,
    Period term,
    @Nullable BigDecimal spent,
    BigDecimal plan,
    boolean whole,
    @Nullable String warning) {

  /** Missing data can hide an overrun, but cannot undo one. */
  public enum Standing {
    OVER,
    /** Within the amount, but used faster than the term passes. */
    ABOVE_PLAN,
    WITHIN,
    UNKNOWN
  }

  private static final int SHORTEST_MONTH = 28;

  private static final Memo<BudgetUse> MEASURED = new Memo<>(Memo.Lifetime.UNTIL_NEW_FACTS, 500);

  /** Whether it is one amount of money, for a month or longer. */
  public static boolean isReviewed(Budget budget) {
    return budget.unit() == Budget.Unit.MONEY
        && !budget.eachUser()
        && budget.term().around(LocalDate.EPOCH, ZoneOffset.UTC).length() >= SHORTEST_MONTH;
  }

  /**
   * The month is one of the history's. Storage counts just where it does in the budget's alerts.
   */
  public static BudgetUse of(
      ReadSession session, Budget budget, List<MonthlyBill> history, MonthlyBill month) {
    BudgetUse use = measure(session, budget, history, month);
    String warning =
        use.spent != null && use.spent.signum() > 0
            ? null
            : SpendNotes.unheardOf(session, new Filter(use.term, budget.conditions())).orElse(null);
    return new BudgetUse(budget, use.term, use.spent, use.plan, use.whole, warning);
  }

  private static BudgetUse measure(
      ReadSession session, Budget budget, List<MonthlyBill> history, MonthlyBill month) {
    Period term = budget.term().around(month.period().from(), month.period().zone());
    Period soFar = new Period(term.from(), month.period().to(), term.zone());
    BigDecimal plan = Amounts.prorate(budget.amount(), soFar.length(), term.length());
    List<MonthlyBill> bills =
        history.stream().filter(bill -> soFar.contains(bill.period().from())).toList();
    boolean fromStart = bills.get(0).period().from().equals(term.from());
    if (budget.conditions().stream()
        .allMatch(each -> each.dimension().kind() == Dimension.Kind.TEAM)) {
      return new BudgetUse(
          budget,
          term,
          Amounts.sumOrNull(bills, bill -> spent(budget, bill)),
          plan,
          fromStart && bills.stream().allMatch(bill -> isWhole(budget, bill)),
          null);
    }
    return MEASURED.get(
        session,
        List.of(budget, soFar),
        () -> {
          Spend spend = new Spend(session, new Filter(soFar, budget.conditions()));
          StorageCosts costs = new StorageCosts(session);
          BigDecimal storage =
              Amounts.sumOrNull(bills, bill -> costs.accrued(spend.filter(), bill.period().to()));
          boolean whole = spend.isComplete() || bills.stream().allMatch(MonthlyBill::isCollected);
          return new BudgetUse(
              budget,
              term,
              spend.total().cost() == null ? null : Amounts.addKnown(spend.total().cost(), storage),
              plan,
              whole && spend.atLeast().isEmpty(),
              null);
        });
  }

  private static List<Optional<String>> teams(Budget budget) {
    return budget.conditions().stream()
        .map(each -> Optional.ofNullable(each.value()))
        .distinct()
        .toList();
  }

  private static @Nullable BigDecimal spent(Budget budget, MonthlyBill bill) {
    return budget.conditions().isEmpty()
        ? bill.total()
        : Amounts.sumOrNull(teams(budget), bill::computeOf);
  }

  private static boolean isWhole(Budget budget, MonthlyBill bill) {
    return budget.conditions().isEmpty()
        ? bill.hasAllOfCompute()
        : teams(budget).stream().allMatch(bill::hasAllOf);
  }

  public Standing standing() {
    if (spent == null || warning != null) {
      return Standing.UNKNOWN;
    }
    if (spent.compareTo(budget.amount()) > 0) {
      return Standing.OVER;
    }
    if (spent.compareTo(plan) > 0) {
      return Standing.ABOVE_PLAN;
    }
    return whole ? Standing.WITHIN : Standing.UNKNOWN;
  }
}
