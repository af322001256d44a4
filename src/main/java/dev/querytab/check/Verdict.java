package dev.querytab.check;

import dev.querytab.ledger.Formats;
import dev.querytab.lint.Remark;
import dev.querytab.lint.Review;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that can be said of one text before it runs.
 *
 * @param problem why it does not parse; null if it does
 * @param dryRun null if none was made
 * @param cost of one run on demand, by the dry run
 * @param history null unless the store shows it still being run
 */
public record Verdict(
    String name,
    String fingerprint,
    Review.@Nullable Problem problem,
    List<Remark> remarks,
    @Nullable Estimate dryRun,
    @Nullable BigDecimal cost,
    @Nullable History history) {
  /** Stands for a rule where the text does not parse. */
  public static final String UNCHECKED = "could-not-check";

  /**
   * What a dry run said.
   *
   * @param problem why there is no price
   */
  public record Estimate(@Nullable Long bytes, boolean upperBound, @Nullable String problem) {}

  /**
   * A month of the query at its present cadence.
   *
   * @param runs those that the cache does not answer
   */
  public record History(BigDecimal runs, @Nullable BigDecimal cost, boolean reserved) {}

  /** At the dry run's price where there is one, and otherwise at what its runs cost now. */
  public @Nullable BigDecimal monthlyCost() {
    return history == null
        ? null
        : cost == null || history.reserved() ? history.cost() : cost.multiply(history.runs());
  }

  /** On its price, in sentences. */
  public List<String> sentences(Formats formats) {
    List<String> sentences = new ArrayList<>();
    if (dryRun != null) {
      sentences.add(
          cost == null
              ? "Its price is unknown: " + dryRun.problem()
              : "One run reads "
                  + (dryRun.upperBound() ? "at most " : "")
                  + Formats.bytes(dryRun.bytes())
                  + " and costs "
                  + (dryRun.upperBound() ? "at most " : "")
                  + formats.unitMoney(cost)
                  + " on demand.");
    }
    if (history != null) {
      sentences.add(
          "This query runs about "
              + Formats.count(history.runs().setScale(0, RoundingMode.HALF_UP).longValue(), "time")
              + " a month past the cache, and costs "
              + formats.money(history.cost())
              + (history.reserved()
                  ? " in a reservation, where bytes are not what is billed."
                  : cost == null
                      ? "."
                      : "; at the dry run's price it would cost "
                          + formats.money(monthlyCost())
                          + "."));
    }
    return sentences;
  }
}
