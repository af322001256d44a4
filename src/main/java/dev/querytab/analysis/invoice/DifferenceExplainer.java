package dev.querytab.analysis.invoice;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.invoice.ModelledCharges.Cell;
import dev.querytab.analysis.invoice.ModelledCharges.Figure;
import dev.querytab.model.facts.ChargeKind;
import dev.querytab.pricing.BillingTerms;
import dev.querytab.pricing.Pricing;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.YearMonth;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits the difference in one kind of charge into its reasons. Each amount of Google's goes either
 * to a reason or to a site and day that both sides have whole. What those days differ by, at our
 * discount and rate and after the free tier, is unexplained.
 */
final class DifferenceExplainer {
  /** Less than this is left by division, not by the data. */
  private static final BigDecimal DUST = new BigDecimal("1e-18");

  private final InvoiceMonth export;
  private final ChargeKind kind;
  private final @Nullable ModelledCharges ours;
  private final Pricing pricing;
  private final Map<DifferenceReason, BigDecimal> reasons = new EnumMap<>(DifferenceReason.class);
  private final Map<ChargeSite, BigDecimal> unseen = new HashMap<>();
  private final Map<Cell, Optional<DifferenceReason>> obstacles = new HashMap<>();

  /** Google's figure less ours, for the cells that can be compared. */
  private final Map<Cell, BigDecimal> gaps = new HashMap<>();

  /** What Google counted as usage in those cells, and did not charge for. */
  private final Map<Cell, BigDecimal> uncharged = new HashMap<>();

  private boolean usageKnown = true;
  private boolean freeTierInferred;

  /** Ours is null for a kind that we do not model. */
  DifferenceExplainer(
      InvoiceMonth export, ChargeKind kind, @Nullable ModelledCharges ours, Pricing pricing) {
    this.export = export;
    this.kind = kind;
    this.ours = ours;
    this.pricing = pricing;
  }

  /** To be called once. */
  ChargeComparison balance() {
    export.lines().stream().filter(line -> line.kind() == kind).forEach(this::place);
    BigDecimal google =
        sum(export.invoiced().filter(line -> line.kind() == kind).map(BilledLine::net));
    if (ours == null) {
      return new ChargeComparison(google, null, false, withRemainder(google), 0, BigDecimal.ZERO);
    }
    ours.figures()
        .forEach(
            (cell, figure) -> {
              BigDecimal cost = requireNonNullElse(figure.cost(), BigDecimal.ZERO).negate();
              obstacle(ours, cell)
                  .ifPresentOrElse(
                      reason -> add(reason, cost), () -> gaps.merge(cell, cost, BigDecimal::add));
            });
    add(DifferenceReason.FREE_TIER, freeTier(ours).negate());
    BigDecimal total = ours.total();
    Map<DifferenceReason, BigDecimal> all =
        withRemainder(google.subtract(requireNonNullElse(total, BigDecimal.ZERO)));
    return new ChargeComparison(
        google,
        total,
        ours.figures().values().stream().anyMatch(Figure::estimated),
        all,
        ours.unpriced(),
        roomForUnpriced(ours)
            .min(all.getOrDefault(DifferenceReason.UNEXPLAINED, BigDecimal.ZERO))
            .max(BigDecimal.ZERO));
  }

  Map<ChargeSite, BigDecimal> unseen() {
    return unseen;
  }

  /** Whether the free tier was read from the difference, since the export does not show it. */
  boolean freeTierInferred() {
    return freeTierInferred;
  }

  private void place(BilledLine line) {
    boolean invoiced = line.invoiceMonth().equals(export.month());
    if (!line.regular()) {
      add(DifferenceReason.TAXES_AND_ADJUSTMENTS, invoiced ? line.net() : BigDecimal.ZERO);
      return;
    }
    boolean ownDay = YearMonth.from(line.day()).equals(export.month());
    Optional<ChargeSite> site = ours == null ? Optional.empty() : ours.find(line.site());
    if (ours == null || site.isEmpty() || !ownDay) {
      if (invoiced) {
        add(
            ours == null
                ? DifferenceReason.NOT_MODELLED
                : site.isEmpty() ? DifferenceReason.UNSEEN : DifferenceReason.OTHER_MONTH,
            line.net());
        if (ours != null && site.isEmpty()) {
          unseen.merge(line.site(), line.net(), BigDecimal::add);
        }
      }
      return;
    }
    if (!invoiced) {
      add(DifferenceReason.OTHER_MONTH, line.net().negate());
    }
    add(DifferenceReason.FREE_TIER, line.freeTierCredits());
    add(DifferenceReason.DISCOUNT, line.discountCredits());
    add(DifferenceReason.CREDITS, line.otherCredits());
    Cell cell = new Cell(site.get(), line.day());
    obstacle(ours, cell)
        .ifPresentOrElse(reason -> add(reason, line.cost()), () -> compare(line, cell));
  }

  private Optional<DifferenceReason> obstacle(ModelledCharges charges, Cell cell) {
    return obstacles.computeIfAbsent(
        cell,
        key -> {
          String project = cell.site().project();
          if (!export.settledDays().contains(cell.day())
              && (charges.complete(cell) || charges.figures().containsKey(cell))) {
            return Optional.of(DifferenceReason.STILL_ARRIVING);
          }
          if (project != null
              && !export.projects().isEmpty()
              && !export.projects().contains(project)) {
            return Optional.of(DifferenceReason.NOT_ON_INVOICE);
          }
          return charges.complete(cell)
              ? Optional.empty()
              : Optional.of(DifferenceReason.NOT_COLLECTED);
        });
  }

  private void compare(BilledLine line, Cell cell) {
    BillingTerms terms = pricing.terms();
    BigDecimal atOurDiscount =
        line.costAtList() == null ? line.cost() : line.costAtList().multiply(terms.paidShare());
    BigDecimal atOurTerms =
        line.perUsd() == null
            ? atOurDiscount
            : atOurDiscount.multiply(terms.perUsd()).divide(line.perUsd(), MathContext.DECIMAL128);
    add(DifferenceReason.DISCOUNT, line.cost().subtract(atOurDiscount));
    add(DifferenceReason.CURRENCY_RATE, atOurDiscount.subtract(atOurTerms));
    gaps.merge(cell, atOurTerms, BigDecimal::add);

    String location = cell.site().location();
    BigDecimal used =
        kind != ChargeKind.ANALYSIS
                || line.bytes() == null
                || line.costAtList() == null
                || location == null
            ? null
            : pricing.on(line.day()).onDemand(location, line.bytes());
    if (used == null) {
      usageKnown = false;
    } else {
      uncharged.merge(cell, used.subtract(atOurTerms), BigDecimal::add);
    }
  }

  /**
   * The part that comes as a price of zero rather than as a credit. It is never more than the
   * allowance.
   */
  private BigDecimal freeTier(ModelledCharges charges) {
    long accounts = export.invoiced().map(BilledLine::account).distinct().count();
    BigDecimal left =
        charges
            .allowance()
            .multiply(BigDecimal.valueOf(accounts))
            .add(
                sum(
                    export
                        .invoiced()
                        .filter(line -> line.kind() == kind)
                        .map(BilledLine::freeTierCredits)));
    boolean measured = usageKnown && kind == ChargeKind.ANALYSIS;
    BigDecimal shortfall =
        measured ? sum(uncharged.values().stream()) : sum(gaps.values().stream()).negate();
    BigDecimal free = shortfall.min(left).max(BigDecimal.ZERO);
    if (Reconciliation.cents(free).signum() == 0) {
      // That is Google's rounding.
      return BigDecimal.ZERO;
    }
    freeTierInferred = !measured;
    return free;
  }

  private BigDecimal roomForUnpriced(ModelledCharges charges) {
    return sum(
        gaps.keySet().stream()
            .filter(
                cell ->
                    charges.figures().containsKey(cell)
                        && requireNonNull(charges.figures().get(cell)).unpriced() > 0)
            .map(
                cell ->
                    requireNonNull(gaps.get(cell))
                        .add(uncharged.getOrDefault(cell, BigDecimal.ZERO))
                        .max(BigDecimal.ZERO)));
  }

  private Map<DifferenceReason, BigDecimal> withRemainder(BigDecimal difference) {
    reasons.values().removeIf(amount -> amount.abs().compareTo(DUST) < 0);
    BigDecimal remainder = difference.subtract(sum(reasons.values().stream()));
    if (remainder.signum() != 0) {
      reasons.put(DifferenceReason.UNEXPLAINED, remainder);
    }
    return reasons;
  }

  private void add(DifferenceReason reason, BigDecimal amount) {
    reasons.merge(reason, amount, BigDecimal::add);
  }

  private static BigDecimal sum(Stream<BigDecimal> amounts) {
    return amounts.reduce(BigDecimal.ZERO, BigDecimal::add);
  }
}
