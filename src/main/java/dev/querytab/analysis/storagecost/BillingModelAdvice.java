package dev.querytab.analysis.storagecost;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Whether a dataset should change its billing model.
 *
 * @param saving monthly; null unless the verdict is SWITCH
 * @param statement the SQL that makes the change; null unless there is one to consider, and the
 *     dataset's project is known
 */
public record BillingModelAdvice(
    Verdict verdict, String reason, @Nullable BigDecimal saving, @Nullable String statement) {
  public enum Verdict {
    SWITCH,
    STAY,
    COULD_NOT_CHECK
  }

  public static final String LOCK_WARNING =
      "A switch takes 24 hours to apply and cannot be undone for 14 days.";
}
