package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.model.catalog.PlanStage;
import dev.querytab.model.catalog.QueryPlan;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.store.catalog.CatalogReader;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The base of the rules that look for a fault in one stage of a query's newest plan. A fix saves
 * slot time, which costs money only in a reservation.
 */
abstract class StageRule implements SavingsRule {
  /** A stage with less than this fraction of its job's slot time is not what makes the job slow. */
  private static final double MIN_SHARE = 0.2;

  private static final long MIN_SLOT_MS = 60_000;

  /** What is wrong with the stage, as words to follow its name; null if nothing is. */
  abstract @Nullable String fault(PlanStage stage);

  abstract FindingBuilder describe(RecurringWork work);

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    AtomicBoolean any = new AtomicBoolean();
    Map<String, QueryPlan> newest = new HashMap<>();
    new CatalogReader(inputs.session().handle())
        .forEachPlan(
            plan -> {
              any.set(true);
              if (inputs.work(plan.fingerprint()) != null) {
                newest.put(plan.fingerprint(), plan);
              }
            });
    if (!any.get()) {
      context.couldNotCheck("there are no job stages");
    }
    for (RecurringWork work : inputs.allWork()) {
      QueryPlan plan = newest.get(work.key());
      if (plan == null) {
        continue;
      }
      double slotMs = plan.stages().stream().mapToLong(StageRule::slotMs).sum();
      Optional<PlanStage> worst =
          plan.stages().stream()
              .filter(
                  stage ->
                      slotMs(stage) >= Math.max(MIN_SLOT_MS, MIN_SHARE * slotMs)
                          && fault(stage) != null)
              .max(Comparator.comparingLong(StageRule::slotMs));
      if (worst.isPresent()) {
        double share = slotMs(worst.get()) / slotMs;
        FindingBuilder finding =
            describe(work)
                .because(
                    "In the job %s, stage %s %s. It took %s of the job's slot time.",
                    plan.jobId(),
                    worst.get().name(),
                    fault(worst.get()),
                    Formats.wholePercent(share));
        if (!work.usesReservation()) {
          finding.arithmetic(SqlFault.ONLY_FASTER);
        } else if (!work.recurs()) {
          finding.arithmetic(SharedPhrases.tooRare(context, work, RecurringWork.RESERVED));
        } else {
          BigDecimal monthly = work.monthly(RecurringWork.RESERVED);
          finding
              .atStake(monthly.multiply(BigDecimal.valueOf(share)))
              .arithmetic(
                  "That stage's share of "
                      + context.money(monthly)
                      + " a month is at stake. How much of it a fix removes cannot be told.");
        }
        context.found(finding);
      }
    }
  }

  private static long slotMs(PlanStage stage) {
    return requireNonNullElse(stage.slotMs(), 0L);
  }
}
