package dev.querytab.analysis.invoice;

import dev.querytab.model.facts.ChargeKind;
import dev.querytab.pricing.BillingTerms;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The discount and currency rate at which Google billed the modelled kinds of charge.
 *
 * @param discountPercent null if the export has no list costs
 * @param discountsByKind to show when the one discount is only an average
 * @param currency null if there are several
 * @param perUsd null if the export gives no rate
 */
public record ImpliedTerms(
    @Nullable BigDecimal discountPercent,
    Map<ChargeKind, BigDecimal> discountsByKind,
    @Nullable String currency,
    @Nullable BigDecimal perUsd) {
  static ImpliedTerms of(List<BilledLine> invoice) {
    List<BilledLine> lines = invoice.stream().filter(BilledLine::isModelled).toList();
    List<String> currencies = lines.stream().map(BilledLine::currency).distinct().toList();
    if (currencies.size() != 1) {
      return new ImpliedTerms(null, Map.of(), null, null);
    }
    Map<ChargeKind, BigDecimal> byKind = new EnumMap<>(ChargeKind.class);
    for (ChargeKind kind : ChargeKind.values()) {
      discount(lines.stream().filter(line -> line.kind() == kind).toList())
          .ifPresent(percent -> byKind.put(kind, percent));
    }
    return new ImpliedTerms(discount(lines).orElse(null), byKind, currencies.get(0), rate(lines));
  }

  /** Promotions and the free tier are left out, because they run out. */
  private static Optional<BigDecimal> discount(List<BilledLine> lines) {
    BigDecimal list = BigDecimal.ZERO;
    BigDecimal paid = BigDecimal.ZERO;
    for (BilledLine line : lines) {
      if (line.costAtList() != null) {
        list = list.add(line.costAtList());
        paid = paid.add(line.cost()).add(line.discountCredits());
      }
    }
    return list.signum() <= 0
        ? Optional.empty()
        : Optional.of(list.subtract(paid).movePointRight(2).divide(list, 2, RoundingMode.HALF_UP));
  }

  private static @Nullable BigDecimal rate(List<BilledLine> lines) {
    BigDecimal billed = BigDecimal.ZERO;
    BigDecimal dollars = BigDecimal.ZERO;
    for (BilledLine line : lines) {
      if (line.perUsd() != null) {
        billed = billed.add(line.cost());
        dollars = dollars.add(line.cost().divide(line.perUsd(), MathContext.DECIMAL128));
      }
    }
    return dollars.signum() <= 0 ? null : billed.divide(dollars, 6, RoundingMode.HALF_UP);
  }

  /** The config that would set these terms; empty if they are set already, or unknown. */
  public Optional<String> config(BillingTerms configured) {
    List<String> lines = new ArrayList<>();
    if (discountPercent != null
        && discountPercent.signum() >= 0
        && discountPercent.intValue() < 100
        && discountPercent.compareTo(configured.discountPercent()) != 0) {
      lines.add("  discount-percent: " + plain(discountPercent));
    }
    if (currency != null
        && perUsd != null
        && !(currency.equals(configured.currency())
            && perUsd.compareTo(configured.perUsd()) == 0)) {
      lines.add("  currency: " + currency);
      lines.add("  currency-per-usd: " + plain(perUsd));
    }
    return lines.isEmpty()
        ? Optional.empty()
        : Optional.of("pricing:\n" + String.join("\n", lines));
  }

  public String sentence() {
    if (currency == null) {
      return "This invoice has no charges that we model, or has several currencies, so it implies no one discount or rate.";
    }
    String discount = "The export has no costs at list price, so the discount is unknown.";
    if (discountPercent != null) {
      String side = discountPercent.signum() < 0 ? "% above" : "% below";
      String price = discountPercent.signum() == 0 ? "at" : plain(discountPercent.abs()) + side;
      discount = "Google billed " + price + " list price.";
    }
    if (new HashSet<>(discountsByKind.values()).size() > 1) {
      discount +=
          discountsByKind.entrySet().stream()
              .map(kind -> kind.getKey().word() + " " + plain(kind.getValue()) + "%")
              .collect(Collectors.joining(", ", " That is an average: ", "."));
    }
    return discount
        + (currency.equals("USD") || perUsd == null
            ? ""
            : " A US dollar cost " + plain(perUsd) + " " + currency + ".");
  }

  private static String plain(BigDecimal number) {
    return number.stripTrailingZeros().toPlainString();
  }
}
