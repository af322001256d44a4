package dev.querytab.analysis.capacity;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a replay advises, for the page, the command and the finding alike. It compares the costs
 * once the other findings are fixed.
 */
public record PricingAdvice(WhatIf whatIf) {
  /** The replay errs low, so a win must be well clear of it. */
  private static final double CLEAR_SHARE = 0.3;

  private static final double MOST_ERROR = 0.15;
  private static final BigDecimal NOTICEABLY_LESS = new BigDecimal("0.995");

  /** What is paid now for the work that remains; null if unknown. */
  public @Nullable BigDecimal now() {
    return whatIf.current().fixedCost();
  }

  /** The cheapest change that needs no commitment and no opt-in, and gives up no feature. */
  private Optional<PricingOption> best() {
    return cheapest(choice -> !choice.isFluid() && whatIf.present().keepsFeatures(choice));
  }

  /** That change, if it costs less than staying. */
  public Optional<PricingOption> advice() {
    return best().filter(choice -> whatIf.footing().recurs() && beats(choice, now()));
  }

  /** A month's, whatever becomes of the work whose findings have no estimate. */
  public BigDecimal saving(PricingOption choice) {
    return outcomes(choice).map(Outcome::saving).min(Comparator.naturalOrder()).orElseThrow();
  }

  /** Whether the advice wins, in that way too, by more than the replay may err. */
  public boolean isClear() {
    return advice().filter(choice -> outcomes(choice).allMatch(Outcome::isClear)).isPresent();
  }

  private record Outcome(BigDecimal staying, BigDecimal changing) {
    BigDecimal saving() {
      return staying.subtract(changing);
    }

    boolean isClear() {
      return saving().doubleValue() > CLEAR_SHARE * staying.doubleValue();
    }
  }

  private Stream<Outcome> outcomes(PricingOption choice) {
    int row = whatIf.choices().indexOf(choice);
    return Stream.of(whatIf.choices(), whatIf.ifUnsizedGoes())
        .filter(choices -> !choices.isEmpty())
        .map(choices -> new Outcome(cost(choices.get(0)), cost(choices.get(row))));
  }

  /** A sentence on how much of the saving rests on such work; null if none does. */
  public @Nullable String withoutUnsized(PricingOption choice, Formats formats) {
    BigDecimal saving = saving(choice);
    BigDecimal now = requireNonNull(now());
    return saving.compareTo(now.subtract(cost(choice))) == 0
        ? null
        : "Findings without an estimate may remove up to "
            + formats.money(now.subtract(cost(whatIf.ifUnsizedGoes().get(0))))
            + " a month of the work, and without it "
            + choice.name()
            + (saving.signum() > 0 ? " saves " + formats.money(saving) : " saves nothing")
            + ".";
  }

  /** Why no finding should rest on it; null if one may. */
  public @Nullable String doubt() {
    if (whatIf.footing().doubt() != null) {
      return whatIf.footing().doubt();
    }
    if (unpriced().isPresent()) {
      return "some ways of paying have no price there";
    }
    // Only autoscaling shows whether our jobs are all that a reservation carries.
    if (!whatIf.present().seesOrganization()
        && whatIf.calibrations().stream()
            .anyMatch(current -> current.baseline() > 0 && current.error() == null)) {
      return "projects that we do not collect may use a reservation's baseline";
    }
    return whatIf.calibrations().stream()
            .anyMatch(current -> Math.abs(requireNonNullElse(current.error(), 0.0)) > MOST_ERROR)
        ? "our replay of a present reservation is over 15% from its bill"
        : null;
  }

  /** A sentence on what is cheaper still, by an opt-in or with fewer features; null if nothing. */
  public @Nullable String alternatives(Formats formats) {
    CurrentPricing present = whatIf.present();
    BigDecimal toBeat = advice().map(PricingAdvice::cost).orElse(now());
    List<String> cheaper =
        Stream.of(
                cheapest(choice -> choice.isFluid() && present.keepsFeatures(choice)),
                cheapest(choice -> !choice.isFluid() && !present.keepsFeatures(choice)))
            .flatMap(Optional::stream)
            .filter(choice -> beats(choice, toBeat))
            .map(
                choice ->
                    choice.name()
                        + ", at about "
                        + formats.money(cost(choice))
                        + (choice.isFluid() ? " (an opt-in)" : " (fewer features)"))
            .toList();
    return cheaper.isEmpty()
        ? null
        : (cheaper.size() == 1 ? "An alternative: " : "Alternatives: ")
            + String.join("; ", cheaper)
            + ".";
  }

  /** The answer, with any doubt that should stop someone from acting on it. */
  public String headline(Formats formats) {
    ReplayBasis footing = whatIf.footing();
    if (footing.days() == 0) {
      return "What each way of paying would cost is unknown: " + footing.doubt() + ".";
    }
    if (whatIf.projects().isEmpty()) {
      return "Slots cost " + formats.money(now()) + " a month, and no job that we have used them.";
    }
    if (!footing.recurs()) {
      return "Too little of this work is seen to recur to tell how best to pay for it.";
    }
    return isPaymentKnown()
        ? advice().map(choice -> change(choice, formats)).orElseGet(() -> stay(formats))
        : unknownPayment(formats);
  }

  /** Sentences to follow the headline. */
  public List<String> reasons(Formats formats) {
    if (whatIf.projects().isEmpty() || !whatIf.footing().recurs()) {
      return List.of();
    }
    Stream<@Nullable String> comparison =
        isPaymentKnown()
            ? Stream.of(advice().map(choice -> withoutUnsized(choice, formats)).orElse(null))
            : Stream.of(
                best().map(choice -> wouldCost(choice, formats) + onceFixed() + ".").orElse(null),
                unpriced().map(PricingAdvice::unknownCost).orElse(null));
    return Stream.concat(comparison, Stream.of(alternatives(formats), whatIf.footing().incidents()))
        .filter(Objects::nonNull)
        .toList();
  }

  private boolean isPaymentKnown() {
    return now() != null && whatIf.footing().unsurePayment() == null;
  }

  private String change(PricingOption choice, Formats formats) {
    String comparison =
        wouldCost(choice, formats)
            + ", against "
            + formats.money(now())
            + (whatIf.hasFixes() ? onceFixed() : " now");
    if (doubt() != null) {
      return comparison + ", but that is too unsure to act on: " + doubt() + ".";
    }
    if (isClear()) {
      return comparison + ".";
    }
    return withoutUnsized(choice, formats) == null
        ? comparison + ", which is within the replay's error."
        : "Fix the other findings first: the "
            + formats.money(requireNonNull(now()).subtract(cost(choice)))
            + " a month that a switch would save rests on work that they may remove.";
  }

  private String stay(Formats formats) {
    String staying =
        "the "
            + formats.money(now())
            + " a month that you "
            + (whatIf.hasFixes() ? "would pay" + onceFixed() : "pay now");
    String doubt = whatIf.footing().doubt();
    return unpriced()
        .map(
            choice ->
                unknownCost(choice) + " So whether anything beats " + staying + " is unknown.")
        .orElse(
            (alternatives(formats) == null
                    ? "Nothing without a new commitment beats "
                    : "Without a new commitment, no usual setup beats ")
                + staying
                + (doubt == null ? "." : ", but that is unsure: " + doubt + "."));
  }

  private String unknownPayment(Formats formats) {
    BigDecimal paid = whatIf.current().monthlyCost();
    String reason = whatIf.footing().unsurePayment();
    return "What you pay now is "
        + (paid == null ? "unknown" : "only an estimate, of " + formats.money(paid) + " a month")
        + (reason == null ? "." : ": " + reason + ".");
  }

  private String onceFixed() {
    return whatIf.hasFixes() ? " once the other findings are fixed" : "";
  }

  /** A choice that would have had to be weighed, and could not be. */
  private Optional<PricingOption> unpriced() {
    return changes()
        .filter(choice -> choice.monthlyCost() == null && whatIf.present().keepsFeatures(choice))
        .findFirst()
        .filter(choice -> choice.setup() == null || whatIf.bestEdition().isEmpty());
  }

  private static String unknownCost(PricingOption choice) {
    return (choice.setup() == null ? "The cost on demand" : "The editions' cost")
        + " is unknown. "
        + choice.objection();
  }

  private static String wouldCost(PricingOption choice, Formats formats) {
    return choice.name() + " would cost about " + formats.money(cost(choice)) + " a month";
  }

  private Stream<PricingOption> changes() {
    return whatIf.choices().stream()
        .filter(
            choice ->
                switch (choice.kind()) {
                  case CURRENT, YOURS -> false;
                  case ON_DEMAND -> whatIf.present().edition() != null;
                  case EDITION, SPLIT -> true;
                });
  }

  private Optional<PricingOption> cheapest(Predicate<PricingOption> allowed) {
    return changes()
        .filter(choice -> choice.isOpenEnded() && allowed.test(choice))
        .min(Comparator.comparing(PricingAdvice::cost));
  }

  private static boolean beats(PricingOption choice, @Nullable BigDecimal other) {
    return other != null && cost(choice).compareTo(other.multiply(NOTICEABLY_LESS)) < 0;
  }

  private static BigDecimal cost(PricingOption choice) {
    return requireNonNull(choice.fixedCost());
  }
}
