package dev.querytab.analysis.spend;

import dev.querytab.analysis.usage.Totals;
import dev.querytab.model.filter.Dimension;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spend by one dimension, costliest first. It is truncated if rows beyond the limit exist. */
public record Breakdown(Dimension dimension, Totals total, List<Line> rows, boolean truncated) {
  /** One value of the dimension. The key is null for the jobs that have none. */
  public record Line(@Nullable String key, String name, Totals totals) {}
}
