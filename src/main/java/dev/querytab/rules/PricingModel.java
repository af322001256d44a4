package dev.querytab.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.capacity.Choice;
import dev.querytab.capacity.Statements;
import dev.querytab.capacity.Verdict;
import dev.querytab.capacity.WhatIf;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.Location;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A location where the work that recurs, and that the other findings leave, would clearly cost less
 * under another way of paying, with no commitment.
 */
final class PricingModel implements Rule {
  private static final BigDecimal TIMES_THE_FLOOR = BigDecimal.valueOf(25);

  @Override
  public String title() {
    return "Work on the dearer pricing model";
  }

  @Override
  public void check(Inquiry inquiry) {
    if (inquiry.whatIfs().isEmpty()) {
      inquiry.couldNotCheck("there are no jobs to replay");
    }
    for (WhatIf whatIf : inquiry.whatIfs()) {
      String place = Location.display(whatIf.location());
      Verdict verdict = new Verdict(whatIf);
      String doubt = verdict.doubt();
      if (doubt != null) {
        inquiry.couldNotCheck(place, doubt);
      } else if (!whatIf.present().committed() && verdict.isClear()) {
        propose(inquiry, verdict, verdict.advice().orElseThrow());
      }
    }
  }

  private static void propose(Inquiry inquiry, Verdict verdict, Choice choice) {
    WhatIf whatIf = verdict.whatIf();
    BigDecimal now = requireNonNull(verdict.now());
    BigDecimal saving = verdict.saving(choice);
    if (saving.compareTo(inquiry.evidence().floor().multiply(TIMES_THE_FLOOR)) < 0) {
      return;
    }
    String place = Location.display(whatIf.location());
    Draft draft =
        new Draft(
                new Subject(Subject.Kind.LOCATION, whatIf.location(), place),
                "Change how you pay in " + place + " to: " + choice.name())
            .metered(new Meter(Meter.Kind.LOCATION, Set.of(whatIf.location())))
            .atStake(now)
            .saves(new Claim("pricing " + whatIf.location(), saving))
            .sum(
                inquiry.money(now)
                    + (whatIf.hasFixes() ? " once the other findings are fixed − " : " now − ")
                    + inquiry.money(choice.fixedCost())
                    + " = "
                    + inquiry.money(now.subtract(requireNonNull(choice.fixedCost()))))
            .assuming(
                whatIf.hasFixes()
                    ? "The other findings are fixed, and cut their queries' bytes and slot time alike. The rest of the work stays as it is."
                    : "The work stays as it is.")
            .assuming("No project that we do not collect uses the same reservations.")
            .fix(
                "Try it for a week: without a commitment it can be undone at once.",
                Statements.of(whatIf, choice))
            .risk(
                "Google's autoscaler often takes more slots than our replay does. "
                    + requireNonNullElse(Statements.warning(whatIf, choice), ""));
    Formats formats = inquiry.evidence().reading().settings().formats();
    Stream.ofNullable(verdict.withoutUnsized(choice, formats)).forEach(draft::sum);
    Stream.of(
            whatIf.footing().notes().get(0),
            whatIf.footing().incidents(),
            choice.setup() == null
                ? null
                : choice.setup().size()
                    + ". Work would wait a mean of "
                    + Formats.decimal(choice.meanWaitSeconds())
                    + " s, and at most "
                    + Formats.decimal(choice.longestWaitSeconds())
                    + " s.",
            verdict.alternatives(formats))
        .filter(Objects::nonNull)
        .forEach(draft::because);
    inquiry.found(draft);
  }
}
