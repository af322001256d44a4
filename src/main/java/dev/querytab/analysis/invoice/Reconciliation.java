package dev.querytab.analysis.invoice;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.spend.Amounts;
import dev.querytab.model.facts.ChargeKind;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Months;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * One month's invoice against the modelled figures.
 *
 * @param kinds those in which either side has a charge
 * @param billed Google's total in each currency that it billed in
 * @param unmodelled the usage that makes up the kind OTHER, costliest first
 * @param unseen the places that Google bills and that are not collected, costliest first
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
  /** A part of Google's figure: a SKU and its service, or a place and its kind of charge. */
  public record Item(String name, String of, BigDecimal amount) {}

  public String headline(Formats formats) {
    String start =
        "Google billed %s for BigQuery in %s"
            .formatted(
                total.google() == null ? billedText() : formats.money(total.google()),
                Months.name(month));
    if (total.google() == null) {
      return start + ", which cannot be put in " + formats.currency() + ".";
    }
    if (total.modelled() == null) {
      return start + "; our own figure is unknown.";
    }
    String modelled = formats.money(total.modelled(), total.estimated());
    return start + "; we count " + modelled + ", and " + unexplained(formats) + ".";
  }

  /** Too much in one kind does not make up for too little in another. */
  private String unexplained(Formats formats) {
    List<BigDecimal> amounts =
        kinds.values().stream()
            .map(kind -> requireNonNull(kind.of(DifferenceReason.UNEXPLAINED)))
            .toList();
    BigDecimal over = cents(Amounts.sum(amounts, BigDecimal.ZERO::max));
    BigDecimal under = cents(Amounts.sum(amounts, BigDecimal.ZERO::min));
    if (over.signum() != 0 && under.signum() != 0) {
      return "%s above ours and %s below are unexplained"
          .formatted(formats.money(over), formats.money(under.negate()));
    }
    BigDecimal either = over.subtract(under);
    return (either.signum() == 0 ? "nothing" : formats.money(either)) + " is unexplained";
  }

  /** As on the invoice, such as "1,200.00 EUR". */
  public String billedText() {
    StringJoiner text = new StringJoiner(" and ");
    billed.forEach(
        (currency, sum) ->
            text.add(new Formats(currency, Period.INVOICE_ZONE).amount(sum) + " " + currency));
    return text.toString();
  }

  /** For showing. Google rounds each row to millionths, so less than a cent means nothing here. */
  public static BigDecimal cents(BigDecimal amount) {
    return amount.setScale(2, RoundingMode.HALF_UP);
  }
}
