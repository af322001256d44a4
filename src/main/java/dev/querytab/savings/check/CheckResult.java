package dev.querytab.savings.check;

import dev.querytab.googlesql.lint.Remark;
import dev.querytab.googlesql.lint.SqlReview;
import dev.querytab.googlesql.lint.SqlRules;
import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of checking one SQL text.
 *
 * @param fingerprint null if there is no text
 * @param problem why the text could not be checked; null if it was
 * @param withoutLayout the tables that the partition rules could not check
 * @param dryRun null if none was made
 * @param cost of one run on demand, according to the dry run
 * @param history null unless the store shows that the query is still being run
 */
public record CheckResult(
    String name,
    @Nullable String fingerprint,
    SqlReview.@Nullable Problem problem,
    List<Finding> findings,
    List<String> withoutLayout,
    @Nullable Estimate dryRun,
    @Nullable BigDecimal cost,
    @Nullable History history) {
  /** Used in place of a rule id where the text could not be checked. */
  public static final String UNCHECKED = "could-not-check";

  /** A SQL rule's remark. A minor one is true, but unlikely to lower the bill or fix a result. */
  public record Finding(Remark remark, boolean minor) {}

  public static CheckResult unchecked(String name, String why) {
    return new CheckResult(
        name, null, new SqlReview.Problem(1, why), List.of(), List.of(), null, null, null);
  }

  public List<Remark> remarks(boolean minor) {
    return findings.stream()
        .filter(finding -> finding.minor() == minor)
        .map(Finding::remark)
        .toList();
  }

  /** A sentence on the tables that the partition rules skipped. */
  public static String layoutsMissing(List<String> tables) {
    return "The partition rules could not check %s: there is no COLUMNS data on how %s partitioned."
        .formatted(Formats.some(tables), tables.size() == 1 ? "it is" : "they are");
  }

  /** What a dry run said. The problem is why there is no price. */
  public record Estimate(@Nullable Long bytes, boolean upperBound, @Nullable String problem) {}

  /**
   * A month of the query at its run rate.
   *
   * @param runs the runs that the cache does not answer
   * @param fillsTable whether its result is stored, which the text of a SELECT does not show
   */
  public record History(
      BigDecimal runs, @Nullable BigDecimal cost, boolean reserved, boolean fillsTable) {}

  /** At the dry run's price where there is one, and otherwise at what its runs cost now. */
  public @Nullable BigDecimal monthlyCost() {
    return history == null
        ? null
        : cost == null || history.reserved() ? history.cost() : cost.multiply(history.runs());
  }

  /** What the query costs, in sentences. */
  public List<String> sentences(Formats formats) {
    List<String> sentences = new ArrayList<>();
    if (dryRun != null) {
      String atMost = dryRun.upperBound() ? "at most " : "";
      sentences.add(
          cost == null
              ? "Its price is unknown: " + dryRun.problem()
              : "One run reads %s and costs %s on demand."
                  .formatted(
                      atMost + Formats.bytes(dryRun.bytes()), atMost + formats.unitMoney(cost)));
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
    // Missing the cache affects the price, even where it is no reason to change the query.
    remarks(true).stream()
        .filter(remark -> remark.rule().equals(SqlRules.CACHE_DEFEATED))
        .forEach(remark -> sentences.add(remark.message()));
    return sentences;
  }
}
