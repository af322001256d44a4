package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.model.catalog.PlanStage;
import dev.querytab.model.catalog.QueryPlan;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A fault in the plan of a costly query. Mending one saves slot time, for which only a reservation
 * pays.
 */
abstract class StageRule implements SavingsRule {
  /** A stage that is less of its job than this is not what makes the job slow. */
  private static final double LEAST_SHARE = 0.2;

  private static final long LEAST_SLOT_MS = 60_000;

  /** What is wrong with the stage, reading on from its name; null if nothing is. */
  abstract @Nullable String fault(PlanStage stage);

  abstract FindingBuilder draft(RecurringWork work);

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    if (inputs.catalog().plans().isEmpty()) {
      context.couldNotCheck("there are no job stages");
    }
    Map<String, QueryPlan> newest = new TreeMap<>();
    inputs
        .catalog()
        .plans()
        .forEach(
            plan ->
                newest.merge(
                    plan.fingerprint(),
                    plan,
                    (first, second) -> first.endedAt().isAfter(second.endedAt()) ? first : second));
    for (QueryPlan plan : newest.values()) {
      RecurringWork work = inputs.work(plan.fingerprint());
      double slotMs = plan.stages().stream().mapToLong(StageRule::slotMs).sum();
      Optional<PlanStage> worst =
          plan.stages().stream()
              .filter(
                  stage ->
                      slotMs(stage) >= Math.max(LEAST_SLOT_MS, LEAST_SHARE * slotMs)
                          && fault(stage) != null)
              .max(Comparator.comparingLong(StageRule::slotMs));
      if (work != null && worst.isPresent()) {
        double share = slotMs(worst.get()) / slotMs;
        FindingBuilder draft =
            draft(work)
                .because(
                    "In the job "
                        + plan.jobId()
                        + ", stage "
                        + worst.get().name()
                        + " "
                        + fault(worst.get())
                        + ". It took "
                        + Formats.wholePercent(share)
                        + " of the job's slot time.");
        context.found(
            work.runs(RecurringWork.RESERVED) == 0
                ? draft.sum(SqlFault.NO_MONEY)
                : !work.runRate().recurring()
                    ? draft.sum(SharedPhrases.tooRare(context, work, RecurringWork.RESERVED))
                    : draft
                        .atStake(
                            work.monthly(RecurringWork.RESERVED)
                                .multiply(BigDecimal.valueOf(share)))
                        .sum(
                            "That stage's share of "
                                + context.money(work.monthly(RecurringWork.RESERVED))
                                + " a month is at stake. How much of it a fix removes cannot be told."));
      }
    }
  }

  private static long slotMs(PlanStage stage) {
    return requireNonNullElse(stage.slotMs(), 0L);
  }
}
