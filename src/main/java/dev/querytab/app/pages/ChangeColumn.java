package dev.querytab.app.pages;

import dev.querytab.analysis.usage.Totals;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A table's like-for-like change, in money, with its share of the earlier cost beneath. */
final class ChangeColumn {
  static final String NAME = "like_for_like_delta";

  /** A change of less than this share is not coloured. */
  private static final double STEADY = 0.05;

  private ChangeColumn() {}

  /** The change is null where it is unknown, and is measured from the base. */
  static <T> GridBuilder<T> add(
      GridBuilder<T> grid,
      Function<T, @Nullable BigDecimal> change,
      Function<T, BigDecimal> base,
      Function<T, Totals> now) {
    return grid.add(NAME, "Change", Display.CHANGE, change::apply)
        .style("change")
        .detail(row -> describe(change.apply(row), base.apply(row), now.apply(row)))
        .tone(row -> isSteady(change.apply(row), base.apply(row)) ? "quiet" : "");
  }

  private static boolean isSteady(@Nullable BigDecimal change, BigDecimal base) {
    return change != null && Math.abs(change.doubleValue()) < STEADY * base.doubleValue();
  }

  private static @Nullable String describe(
      @Nullable BigDecimal change, BigDecimal base, Totals now) {
    if (change == null || change.signum() == 0) {
      return null;
    }
    if (base.signum() == 0) {
      return "up from 0";
    }
    double share = change.doubleValue() / base.doubleValue();
    return now.jobs() == 0 && share == -1
        ? "stopped"
        : Math.abs(share) < 0.005 ? null : (share > 0 ? "+" : "") + Formats.wholePercent(share);
  }
}
