package dev.querytab.analysis.invoice;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.facts.ChargeKind;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Months;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One month's invoice against our figures.
 *
 * @param kinds those in which either side has a charge
 * @param billed Google's total in each currency that it billed in
 * @param unmodelled the usage that makes up the kind OTHER, costliest first
 * @param unseen the sites that Google bills and we do not collect, costliest first
 */
public record Reconciliation(
    YearMonth month,
    Map<ChargeKind, ChargeComparison> kinds,
    ChargeComparison total,
    Map<String, BigDecimal> billed,
    List<Item> unmodelled,
    List<Item> unseen,
    ImpliedTerms implied,
    List<String> notes) {
  /** A part of Google's figure: a SKU and its service, or a site and its kind of charge. */
  public record Item(String name, String of, BigDecimal amount) {}

  public String headline(Formats formats) {
    String start = "Google billed %s for BigQuery in " + Months.name(month);
    if (total.google() == null) {
      return start.formatted(billedText()) + ", which cannot be put in " + formats.currency() + ".";
    }
    start = start.formatted(formats.money(total.google()));
    if (total.ours() == null) {
      return start + "; our own figure is unknown.";
    }
    return start
        + "; we count "
        + formats.money(total.ours(), total.estimated())
        + ", and "
        + unexplained(formats)
        + ".";
  }

  /** Too much in one kind does not make up for too little in another. */
  private String unexplained(Formats formats) {
    Map<Boolean, BigDecimal> bySign =
        kinds.values().stream()
            .map(kind -> requireNonNull(kind.of(DifferenceReason.UNEXPLAINED)))
            .collect(
                Collectors.partitioningBy(
                    amount -> amount.signum() > 0,
                    Collectors.reducing(BigDecimal.ZERO, BigDecimal::add)));
    BigDecimal over = cents(requireNonNull(bySign.get(true)));
    BigDecimal under = cents(requireNonNull(bySign.get(false)));
    if (over.signum() != 0 && under.signum() != 0) {
      return formats.signedMoney(over) + " and " + formats.signedMoney(under) + " are unexplained";
    }
    BigDecimal either = over.subtract(under);
    return (either.signum() == 0 ? "nothing" : formats.money(either)) + " is unexplained";
  }

  /** As on the invoice, such as "1,200.00 EUR". */
  public String billedText() {
    return billed.entrySet().stream()
        .map(
            sum ->
                new Formats(sum.getKey(), Period.INVOICE_ZONE).amount(sum.getValue())
                    + " "
                    + sum.getKey())
        .collect(Collectors.joining(" and "));
  }

  /** For showing. Google rounds each row to millionths, so less than a cent means nothing here. */
  public static BigDecimal cents(BigDecimal amount) {
    return amount.setScale(2, RoundingMode.HALF_UP);
  }
}
