package dev.querytab.spend;

import dev.querytab.ledger.Dimension;
import dev.querytab.usage.Totals;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Spend by one dimension, costliest first.
 *
 * @param truncated whether there are more rows than were asked for
 */
public record Breakdown(Dimension dimension, Totals total, List<Line> rows, boolean truncated) {
  /**
   * One value of the dimension.
   *
   * @param key null for the jobs that have none
   */
  public record Line(@Nullable String key, String name, Totals totals) {}
}
