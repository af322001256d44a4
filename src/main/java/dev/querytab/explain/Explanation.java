package dev.querytab.explain;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.ledger.Formats;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The difference between two periods, split into causes that sum to it exactly.
 *
 * @param rows the largest changes first, then any that stand for many
 * @param byCause roughly, over all changes and not just those listed
 */
public record Explanation(Comparison comparison, List<Change> rows, Map<Cause, Double> byCause) {
  /**
   * One cause in one account's runs of one query.
   *
   * @param query its name; null for a row that is about no one query
   * @param firstDay the first day of the new state of things; null if it was not looked for
   * @param story the rest of a sentence that opens with the query's name
   */
  public record Change(
      @Nullable String fingerprint,
      @Nullable String query,
      @Nullable String user,
      Cause cause,
      BigDecimal delta,
      @Nullable LocalDate firstDay,
      String story) {
    public String sentence() {
      return requireNonNullElse(query, "") + story;
    }
  }

  public String headline(Formats formats) {
    BigDecimal change = comparison.likeForLike();
    if (change == null) {
      return "Whether spend changed is unknown.";
    }
    String against = " against " + Formats.period(comparison.before().filter().period()) + ".";
    if (change.signum() == 0) {
      return "Spend did not change" + against;
    }
    Double share = comparison.change();
    return "Spend "
        + (change.signum() > 0 ? "rose" : "fell")
        + " by "
        + formats.money(change.abs())
        + (share == null ? "" : " (" + Formats.percent(Math.abs(share)) + ")")
        + against;
  }
}
