package dev.querytab.analysis.workloads;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A workload's production runs from one edit to the next.
 *
 * @param firstSeen its first run in all the stored history
 * @param edit what began it; null for the oldest version
 * @param fingerprints its queries; none for a workload that mixes many, or came without its text
 * @param tally of those of its runs that were asked about, with any failures and full refreshes
 */
public record Version(
    Instant firstSeen, @Nullable Edit edit, List<String> fingerprints, RunTotals tally) {

  public @Nullable Long runs() {
    return tally.runs();
  }

  public @Nullable BigDecimal cost() {
    return tally.totals().cost();
  }

  public @Nullable BigDecimal costPerRun() {
    return tally.costPerRun();
  }
}
