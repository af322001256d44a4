package dev.querytab.app.pages;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.finance.BudgetUse;
import dev.querytab.analysis.finance.MonthlyBill;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.SpendNotes;
import dev.querytab.analysis.storagecost.StorageCosts;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Months;
import java.math.BigDecimal;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The monthly review's first line, its headline figures and its notes. */
final class FinanceSummary {
  private final PageRequest request;
  private final Formats formats;
  private final List<MonthlyBill> history;
  private final MonthlyBill now;
  private final MonthlyBill before;
  private final List<BudgetUse> budgets;

  FinanceSummary(PageRequest request, List<MonthlyBill> history, List<BudgetUse> budgets) {
    this.request = request;
    this.formats = request.formats();
    this.history = history;
    this.now = history.get(history.size() - 1);
    this.before = history.get(history.size() - 2);
    this.budgets = budgets;
  }

  String headline() {
    String month = Months.name(now.month());
    if (now.total() == null) {
      return "What BigQuery cost in " + month + " is unknown.";
    }
    String what =
        now.compute().cost() == null
            ? "BigQuery storage"
            : now.storage().cost() == null ? "BigQuery compute" : "BigQuery";
    boolean partial = now.state() == MonthlyBill.State.PARTIAL;
    BigDecimal change = now.changeFrom(before);
    String ending =
        switch (now.state()) {
          case COMPLETE -> change == null ? "" : ", " + difference(change) + " " + name(before);
          case TO_DATE -> " so far";
          case PARTIAL -> ", which is only partly collected";
          case MISSING -> "; the cost of compute is unknown";
        };
    String cost =
        partial
            ? "at least " + formats.money(now.total())
            : formats.money(now.total(), now.estimated());
    long over = budgets.stream().filter(use -> use.standing() == BudgetUse.Standing.OVER).count();
    return "%s cost %s in %s%s.".formatted(what, cost, month, ending)
        + (over == 0
            ? ""
            : " "
                + Formats.count(over, "budget").replace(' ', '\u00a0')
                + (over == 1 ? " was" : " were")
                + " exceeded.");
  }

  private String difference(BigDecimal change) {
    return change.signum() == 0
        ? "the same as in"
        : formats.money(change.abs()) + (change.signum() > 0 ? " more" : " less") + " than in";
  }

  private static String name(MonthlyBill bill) {
    return bill.month().getMonth().getDisplayName(TextStyle.FULL, Locale.US);
  }

  List<Page.Stat> stats(Page.Stat savings, Page.Stat projection) {
    return history.get(0).total() == null
        ? List.of(total(), change(), savings, projection)
        : List.of(total(), change(), yearBefore(), savings, projection);
  }

  private Page.Stat total() {
    String detail =
        !now.gaps().isEmpty()
            ? String.join("; ", now.gaps())
            : now.invoice() != null && now.invoice().whole()
                ? "Google billed " + formats.money(now.invoice().amount())
                : "compute and storage";
    return new Page.Stat(
            Months.name(now.month()), formats.money(now.total(), now.estimated()), detail)
        .exactly(now.total(), formats);
  }

  private Page.Stat change() {
    int days = now.month().lengthOfMonth();
    int daysBefore = before.month().lengthOfMonth();
    Double growth = BillMonths.growth(before, now);
    return against(
        before,
        name(before),
        growth == null || days == daysBefore
            ? "from " + formats.money(before.total())
            : "%s a day: %s days against %s"
                .formatted(
                    BillMonths.signed((1 + growth) * daysBefore / days - 1), days, daysBefore));
  }

  private Page.Stat yearBefore() {
    MonthlyBill first = history.get(0);
    return against(first, Months.name(first.month()), "from " + formats.money(first.total()));
  }

  private Page.Stat against(MonthlyBill earlier, String name, String detail) {
    Double growth = BillMonths.growth(earlier, now);
    String label = "Against " + name;
    if (growth == null) {
      String why =
          earlier.total() == null
              ? "that month has no data"
              : now.changeFrom(earlier) != null
                  ? "that month cost nothing"
                  : "one of the months is incomplete";
      return new Page.Stat(label, Formats.UNKNOWN, why);
    }
    String tone = growth > 0 ? "up" : growth < 0 ? "down" : "";
    return new Page.Stat(label, BillMonths.signed(growth), detail, tone, null);
  }

  static String used(BudgetUse use) {
    return Formats.wholePercent(
        requireNonNull(use.spent()).doubleValue() / use.budget().amount().doubleValue());
  }

  List<String> notes(boolean filtered) {
    List<String> notes = new ArrayList<>();
    if (filtered) {
      notes.add("The review is of the whole bill, so filters do not apply.");
    }
    notes.add(
        "A total is compute and storage, as in Showback, with days in %s. Streaming, the free tier, credits, taxes and BigQuery's other charges are not in it; Google's invoice has them."
            .formatted(now.period().zone()));
    if (now.total() != null) {
      Spend spend = new Spend(request.session(), Filter.all(now.period()));
      notes.addAll(SpendNotes.of(spend));
      SpendNotes.ofTeams(spend).ifPresent(notes::add);
      StorageCosts storage = new StorageCosts(request.session());
      storage.withoutSizes(spend.filter(), spend.projects()).ifPresent(notes::add);
      notes.add("This month's storage is " + storage.basis(spend.filter()) + ".");
    }
    if (!budgets.isEmpty()) {
      notes.add(
          "Budgets are as they are set today. One on teams, users or labels counts their jobs and no storage. The plan spreads an amount evenly over its days.");
    }
    return notes;
  }
}
