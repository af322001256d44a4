package dev.querytab.analysis.invoice;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.invoice.ModelledCharges.Figure;
import dev.querytab.analysis.invoice.ModelledCharges.PlaceDay;
import dev.querytab.analysis.spend.Amounts;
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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Splits the difference in one kind of charge into its reasons. Each amount of Google's goes either
 * to a reason, or to a place and day that both sides have in full. What those differ by, at the
 * configured discount and currency rate and after the free tier, is unexplained.
 */
final class DifferenceExplainer {
  /** An amount below this is a remainder of division, not data. */
  private static final BigDecimal NEGLIGIBLE = new BigDecimal("1e-18");

  private final InvoiceMonth export;
  private final ChargeKind kind;
  private final @Nullable ModelledCharges modelled;
  private final Pricing pricing;
  private final Map<DifferenceReason, BigDecimal> reasons = new EnumMap<>(DifferenceReason.class);
  private final Map<ChargeLocation, BigDecimal> unseen = new HashMap<>();
  private final Map<PlaceDay, Optional<DifferenceReason>> obstacles = new HashMap<>();

  /** Google's figure less the modelled one, for the days that can be compared. */
  private final Map<PlaceDay, BigDecimal> gaps = new HashMap<>();

  /** What Google counted as usage on those days, and did not charge for. */
  private final Map<PlaceDay, BigDecimal> uncharged = new HashMap<>();

  private boolean usageKnown = true;
  private boolean freeTierInferred;

  /** The modelled charges are null for a kind that Querytab does not model. */
  DifferenceExplainer(
      InvoiceMonth export, ChargeKind kind, @Nullable ModelledCharges modelled, Pricing pricing) {
    this.export = export;
    this.kind = kind;
    this.modelled = modelled;
    this.pricing = pricing;
  }

  /** To be called once. */
  ChargeComparison explain() {
    export.lines().stream().filter(line -> line.kind() == kind).forEach(this::assign);
    BigDecimal google = invoiced(BilledLine::net);
    if (modelled == null) {
      return new ChargeComparison(google, null, false, withRemainder(google), 0, BigDecimal.ZERO);
    }
    modelled.figures().forEach((placeDay, figure) -> subtract(modelled, placeDay, figure));
    add(DifferenceReason.FREE_TIER, freeTier(modelled).negate());
    BigDecimal total = modelled.total();
    Map<DifferenceReason, BigDecimal> all =
        withRemainder(google.subtract(requireNonNullElse(total, BigDecimal.ZERO)));
    return new ChargeComparison(
        google,
        total,
        modelled.figures().values().stream().anyMatch(Figure::estimated),
        all,
        modelled.unpriced(),
        roomForUnpriced(modelled)
            .min(all.getOrDefault(DifferenceReason.UNEXPLAINED, BigDecimal.ZERO))
            .max(BigDecimal.ZERO));
  }

  /** What Google billed in each place that is not collected. */
  Map<ChargeLocation, BigDecimal> unseen() {
    return unseen;
  }

  /** Whether the free tier was read from the difference, since the export does not show it. */
  boolean freeTierInferred() {
    return freeTierInferred;
  }

  private void subtract(ModelledCharges charges, PlaceDay placeDay, Figure figure) {
    BigDecimal cost = requireNonNullElse(figure.cost(), BigDecimal.ZERO).negate();
    obstacle(charges, placeDay)
        .ifPresentOrElse(
            reason -> add(reason, cost), () -> gaps.merge(placeDay, cost, BigDecimal::add));
  }

  private void assign(BilledLine line) {
    boolean invoiced = line.invoiceMonth().equals(export.month());
    BigDecimal onInvoice = invoiced ? line.net() : BigDecimal.ZERO;
    if (!line.regular() || modelled == null) {
      add(
          line.regular() ? DifferenceReason.NOT_MODELLED : DifferenceReason.TAXES_AND_ADJUSTMENTS,
          onInvoice);
      return;
    }
    Optional<ChargeLocation> place = modelled.find(line.place());
    if (place.isEmpty()) {
      add(DifferenceReason.UNSEEN, onInvoice);
      if (invoiced) {
        unseen.merge(line.place(), onInvoice, BigDecimal::add);
      }
      return;
    }
    if (!YearMonth.from(line.day()).equals(export.month())) {
      add(DifferenceReason.OTHER_MONTH, onInvoice);
      return;
    }
    if (!invoiced) {
      add(DifferenceReason.OTHER_MONTH, line.net().negate());
    }
    add(DifferenceReason.FREE_TIER, line.freeTierCredits());
    add(DifferenceReason.DISCOUNT, line.discountCredits());
    add(DifferenceReason.CREDITS, line.otherCredits());
    PlaceDay placeDay = new PlaceDay(place.get(), line.day());
    obstacle(modelled, placeDay)
        .ifPresentOrElse(reason -> add(reason, line.cost()), () -> compare(line, placeDay));
  }

  /** Why the two sides cannot be compared for this place and day; empty if they can. */
  private Optional<DifferenceReason> obstacle(ModelledCharges charges, PlaceDay placeDay) {
    return obstacles.computeIfAbsent(
        placeDay,
        key -> {
          String project = placeDay.place().project();
          if (!export.settledDays().contains(placeDay.day())
              && (charges.isComplete(placeDay) || charges.figures().containsKey(placeDay))) {
            return Optional.of(DifferenceReason.STILL_ARRIVING);
          }
          if (project != null
              && !export.projects().isEmpty()
              && !export.projects().contains(project)) {
            return Optional.of(DifferenceReason.NOT_ON_INVOICE);
          }
          return charges.isComplete(placeDay)
              ? Optional.empty()
              : Optional.of(DifferenceReason.NOT_COLLECTED);
        });
  }

  private void compare(BilledLine line, PlaceDay placeDay) {
    BillingTerms terms = pricing.terms();
    BigDecimal atOwnDiscount =
        line.costAtList() == null ? line.cost() : line.costAtList().multiply(terms.paidShare());
    BigDecimal atOwnTerms =
        line.perUsd() == null
            ? atOwnDiscount
            : atOwnDiscount.multiply(terms.perUsd()).divide(line.perUsd(), MathContext.DECIMAL128);
    add(DifferenceReason.DISCOUNT, line.cost().subtract(atOwnDiscount));
    add(DifferenceReason.CURRENCY_RATE, atOwnDiscount.subtract(atOwnTerms));
    gaps.merge(placeDay, atOwnTerms, BigDecimal::add);

    String location = placeDay.place().location();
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
      uncharged.merge(placeDay, used.subtract(atOwnTerms), BigDecimal::add);
    }
  }

  /** The free tier that comes as a price of zero, not as a credit. At most the allowance. */
  private BigDecimal freeTier(ModelledCharges charges) {
    long accounts = export.invoiced().map(BilledLine::account).distinct().count();
    BigDecimal allowance = charges.allowance().multiply(BigDecimal.valueOf(accounts));
    BigDecimal left = allowance.add(invoiced(BilledLine::freeTierCredits));
    boolean measured = usageKnown && kind == ChargeKind.ANALYSIS;
    BigDecimal shortfall =
        measured ? Amounts.sum(uncharged.values()) : Amounts.sum(gaps.values()).negate();
    BigDecimal free = shortfall.min(left).max(BigDecimal.ZERO);
    if (Reconciliation.cents(free).signum() == 0) {
      // Under half a cent is only Google's rounding.
      return BigDecimal.ZERO;
    }
    freeTierInferred = !measured;
    return free;
  }

  /** What Google billed beyond the modelled figure, on the days that have something unpriced. */
  private BigDecimal roomForUnpriced(ModelledCharges charges) {
    BigDecimal room = BigDecimal.ZERO;
    for (Map.Entry<PlaceDay, BigDecimal> gap : gaps.entrySet()) {
      Figure figure = charges.figures().get(gap.getKey());
      if (figure != null && figure.unpriced() > 0) {
        BigDecimal free = uncharged.getOrDefault(gap.getKey(), BigDecimal.ZERO);
        room = room.add(gap.getValue().add(free).max(BigDecimal.ZERO));
      }
    }
    return room;
  }

  private Map<DifferenceReason, BigDecimal> withRemainder(BigDecimal difference) {
    reasons.values().removeIf(amount -> amount.abs().compareTo(NEGLIGIBLE) < 0);
    BigDecimal remainder = difference.subtract(Amounts.sum(reasons.values()));
    if (remainder.signum() != 0) {
      reasons.put(DifferenceReason.UNEXPLAINED, remainder);
    }
    return reasons;
  }

  private void add(DifferenceReason reason, BigDecimal amount) {
    reasons.merge(reason, amount, BigDecimal::add);
  }

  private BigDecimal invoiced(Function<BilledLine, BigDecimal> amount) {
    return Amounts.sum(export.invoiced().filter(line -> line.kind() == kind).toList(), amount);
  }
}
