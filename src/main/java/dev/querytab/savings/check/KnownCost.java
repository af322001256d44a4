package dev.querytab.savings.check;

import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.googlesql.lint.Remark;
import dev.querytab.googlesql.lint.RuleEffect;
import dev.querytab.googlesql.lint.SqlRules;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What a query is known to read and cost, which decides whether a remark on it is worth acting on.
 *
 * @param bytes of one run, according to a dry run
 * @param costlyMonth the monthly cost from which a recurring query is worth tuning
 */
record KnownCost(
    KnownTables tables,
    @Nullable Long bytes,
    CheckResult.@Nullable History history,
    BigDecimal costlyMonth) {
  /** Reading this much every day costs about 20 cents a month on demand. */
  private static final long TINY_BYTES = 1L << 30;

  private static final long LARGE_BYTES = 10 * TINY_BYTES;

  boolean worthActingOn(Remark remark) {
    RuleEffect effect = remark.rule().effect();
    if (effect == RuleEffect.RESULT) {
      return remark.worth() == Remark.Worth.LIKELY;
    }
    Long size = remark.table() == null ? null : tables.size(remark.table());
    if (isTiny(size) || isTiny(bytes)) {
      return false;
    }
    if (remark.rule().equals(SqlRules.CACHE_DEFEATED)) {
      return isCostly() && runsADay() >= 2;
    }
    return switch (remark.worth()) {
      case LIKELY -> true;
      case IF_MEASURED -> size != null || bytes != null || isCostly();
      case UNLIKELY -> false;
      case IF_COSTLY ->
          effect == RuleEffect.SLOTS
              ? isCostly() && history != null && history.reserved()
              : (isCostly() || isLarge(size == null ? bytes : size))
                  && (history == null || !history.fillsTable());
    };
  }

  private boolean isTiny(@Nullable Long read) {
    return read != null && read * Math.max(1, runsADay()) < TINY_BYTES;
  }

  private static boolean isLarge(@Nullable Long read) {
    return read != null && read >= LARGE_BYTES;
  }

  private boolean isCostly() {
    BigDecimal cost = history == null ? null : history.cost();
    return cost != null && cost.compareTo(costlyMonth) >= 0;
  }

  private double runsADay() {
    return history == null ? 0 : history.runs().doubleValue() / RunRate.MONTH;
  }
}
