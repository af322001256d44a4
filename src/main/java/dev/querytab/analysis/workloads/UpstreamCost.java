package dev.querytab.analysis.workloads;

import dev.querytab.analysis.usage.Totals;
import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.util.List;

/**
 * A period's cost of the workloads that feed a workload or a table, directly or not.
 *
 * @param all its cost is null if it is unknown
 * @param exclusive the part that nothing else needs
 * @param atLeast whether more may feed it than is known
 * @param exclusiveAtMost whether readers that are not seen may need some of the exclusive part
 * @param exclusiveUncertain whether that part may be higher or lower, for jobs whose workload is in
 *     doubt
 * @param notes why, in sentences
 */
public record UpstreamCost(
    Totals all,
    Totals exclusive,
    boolean atLeast,
    boolean exclusiveAtMost,
    boolean exclusiveUncertain,
    List<String> notes) {

  /** As in "$2,100 upstream, $900 of that for it alone", where the suffix is " upstream". */
  public String describe(Formats formats, String suffix) {
    BigDecimal cost = all.cost();
    if (cost == null || (cost.signum() == 0 && !atLeast)) {
      return (cost == null ? "an unknown amount" : "nothing") + suffix;
    }
    String whole = (atLeast ? "at least " : "") + formats.money(cost, all.estimated()) + suffix;
    BigDecimal alone = exclusive.cost();
    if (cost.signum() == 0 || alone == null) {
      return whole
          + (cost.signum() != 0 && exclusiveUncertain
              ? ", an unknown part of that for it alone"
              : "");
    }
    String part =
        alone.signum() == 0
            ? "none"
            : (exclusiveUncertain ? "perhaps " : exclusiveAtMost ? "at most " : "")
                + formats.money(alone, exclusive.estimated());
    return whole + ", " + part + " of that for it alone";
  }
}
