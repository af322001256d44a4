package dev.querytab.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.catalog.Plan;
import dev.querytab.catalog.Stage;
import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Formats;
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
abstract class StageRule implements Rule {
  /** A stage that is less of its job than this is not what makes the job slow. */
  private static final double LEAST_SHARE = 0.2;

  private static final long LEAST_SLOT_MS = 60_000;

  /** What is wrong with the stage, reading on from its name; null if nothing is. */
  abstract @Nullable String fault(Stage stage);

  abstract Draft draft(Work work);

  @Override
  public void check(Inquiry inquiry) {
    Evidence evidence = inquiry.evidence();
    if (evidence.catalog().plans().isEmpty()) {
      inquiry.couldNotCheck("there are no job stages");
    }
    Map<String, Plan> newest = new TreeMap<>();
    evidence
        .catalog()
        .plans()
        .forEach(
            plan ->
                newest.merge(
                    plan.fingerprint(),
                    plan,
                    (first, second) -> first.endedAt().isAfter(second.endedAt()) ? first : second));
    for (Plan plan : newest.values()) {
      Work work = evidence.work(plan.fingerprint());
      double slotMs = plan.stages().stream().mapToLong(StageRule::slotMs).sum();
      Optional<Stage> worst =
          plan.stages().stream()
              .filter(
                  stage ->
                      slotMs(stage) >= Math.max(LEAST_SLOT_MS, LEAST_SHARE * slotMs)
                          && fault(stage) != null)
              .max(Comparator.comparingLong(StageRule::slotMs));
      if (work != null && worst.isPresent()) {
        double share = slotMs(worst.get()) / slotMs;
        Draft draft =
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
        inquiry.found(
            work.runs(Work.RESERVED) == 0
                ? draft.sum(SqlFault.NO_MONEY)
                : !work.pace().recurring()
                    ? draft.sum(Phrases.tooRare(inquiry, work, Work.RESERVED))
                    : draft
                        .atStake(work.monthly(Work.RESERVED).multiply(BigDecimal.valueOf(share)))
                        .sum(
                            "That stage's share of "
                                + inquiry.money(work.monthly(Work.RESERVED))
                                + " a month is at stake. How much of it a fix removes cannot be told."));
      }
    }
  }

  private static long slotMs(Stage stage) {
    return requireNonNullElse(stage.slotMs(), 0L);
  }
}
