package dev.querytab.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.capacity.Choice;
import dev.querytab.capacity.Editions;
import dev.querytab.capacity.Statements;
import dev.querytab.capacity.WhatIf;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Edition;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.Location;
import dev.querytab.usage.Selection;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Set;

/**
 * A location whose work would clearly cost less under another way of paying, with no commitment.
 */
final class PricingModel implements Rule {
  private static final int LEAST_DAYS = 14;
  private static final int TIMES_THE_FLOOR = 25;

  /** The replay errs low, so a win must be well clear of it. */
  private static final double LEAST_SHARE = 0.3;

  private static final double MOST_ERROR = 0.15;

  @Override
  public String title() {
    return "Work on the dearer pricing model";
  }

  @Override
  public void check(Inquiry inquiry) {
    if (inquiry.evidence().whatIfs().isEmpty()) {
      inquiry.couldNotCheck("there are no jobs to replay");
    }
    for (WhatIf whatIf : inquiry.evidence().whatIfs()) {
      String place = Location.display(whatIf.location());
      if (whatIf.days() < LEAST_DAYS
          || !whatIf.complete()
          || whatIf.current().monthlyCost() == null) {
        inquiry.couldNotCheck(
            place,
            "it needs "
                + LEAST_DAYS
                + " days of jobs that have their bytes, slot time and start, and few loads, background jobs or model training in them");
      } else if (!whatIf.present().billKnown()) {
        inquiry.couldNotCheck(place, "a reservation's bill or its commitments are not collected");
      } else if (whatIf.calibrations().stream().anyMatch(current -> current.error() == null)
          && !inquiry.evidence().sight().seesOrganization()) {
        inquiry.couldNotCheck(
            place,
            "projects that we do not collect may use a reservation's baseline; see the What if page");
      } else if (whatIf.calibrations().stream()
          .anyMatch(current -> Math.abs(requireNonNullElse(current.error(), 0.0)) > MOST_ERROR)) {
        inquiry.couldNotCheck(
            place, "our replay of a present reservation is over 15% from its bill");
      } else if (!whatIf.present().committed() && inquiry.seesEveryAccount()) {
        // A lower edition lacks features whose use leaves no trace in a job.
        Edition least = requireNonNullElse(whatIf.present().edition(), Edition.ENTERPRISE);
        whatIf
            .cheapest(
                choice ->
                    choice.setup() == null
                        ? least != Edition.ENTERPRISE_PLUS
                        : choice.setup().edition().compareTo(least) >= 0)
            .ifPresent(choice -> propose(inquiry, whatIf, choice));
      }
    }
  }

  private static void propose(Inquiry inquiry, WhatIf whatIf, Choice choice) {
    BigDecimal now = requireNonNull(whatIf.current().monthlyCost());
    BigDecimal saving = now.subtract(requireNonNull(choice.monthlyCost()));
    if (saving.doubleValue() < LEAST_SHARE * now.doubleValue()
        || saving.compareTo(
                inquiry.evidence().floor().multiply(BigDecimal.valueOf(TIMES_THE_FLOOR)))
            < 0) {
      return;
    }
    String place = Location.display(whatIf.location());
    Draft draft =
        new Draft(
                new Subject(Subject.Kind.LOCATION, whatIf.location(), place),
                "Change how you pay in " + place + " to: " + choice.name())
            .metered(new Meter(Meter.Kind.LOCATION, Set.of(whatIf.location())))
            .atStake(now)
            .because(whatIf.notes().get(0))
            .sum(
                inquiry.money(now)
                    + " now − "
                    + inquiry.money(choice.monthlyCost())
                    + " = "
                    + inquiry.money(saving))
            .assuming(
                "The work stays as it is. Savings on bytes billed count for nothing on a reservation, and those on slot time for nothing on demand.")
            .assuming("No project that we do not collect uses the same reservations.")
            .fix(
                "Try it for a week: without a commitment it can be undone at once. "
                    + Statements.CAUTION,
                Statements.of(whatIf, choice))
            .risk(
                "Google's autoscaler often takes more slots than our replay does. "
                    + requireNonNullElse(
                        Editions.lacks(choice.setup() == null ? null : choice.setup().edition()),
                        ""));
    if (choice.setup() != null) {
      draft.because(
          choice.setup().size()
              + ". Work would wait a mean of "
              + Formats.decimal(choice.meanWaitSeconds())
              + " s, and at most "
              + Formats.decimal(choice.longestWaitSeconds())
              + " s.");
    }
    // Spread over all that is spent there, so that it overlaps the findings on single queries.
    BigDecimal share = saving.divide(now, MathContext.DECIMAL64);
    BigDecimal left = saving;
    for (Work work : inquiry.evidence().works()) {
      BigDecimal part =
          work.monthly(profile -> profile.billing().facts().location().equals(whatIf.location()))
              .multiply(share)
              .min(left);
      if (part.signum() > 0) {
        draft.saves(new Claim(Claim.on(work, part).spend(), part));
        left = left.subtract(part);
      }
    }
    Selection usage = inquiry.evidence().usage();
    BigDecimal idle =
        usage
            .byProfile()
            .where(
                profile ->
                    usage.cube().profile(profile).isIdle()
                        && usage
                            .cube()
                            .billing(profile)
                            .facts()
                            .location()
                            .equals(whatIf.location()))
            .total()
            .pricedCost()
            .multiply(share)
            .min(left);
    draft.saves(new Claim("idle " + whatIf.location(), idle));
    if (left.subtract(idle).compareTo(new BigDecimal("0.01")) > 0) {
      draft.sum(
          "Only the work that is still being run counts, which makes "
              + inquiry.money(draft.saving())
              + ".");
    }
    inquiry.found(draft);
  }
}
