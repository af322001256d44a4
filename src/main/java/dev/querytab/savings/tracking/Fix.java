package dev.querytab.savings.tracking;

import dev.querytab.pricing.BillingTerms;
import dev.querytab.savings.rules.WatchedSpend;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.jdbi.v3.core.mapper.reflect.ColumnName;
import org.jspecify.annotations.Nullable;

/**
 * A record that a finding was fixed.
 *
 * @param snapshot the finding as it was before the fix
 * @param earliestOn the first day on which the change may have been made
 * @param fixedOn the day on which it was marked done, or its spend fell
 * @param noticed true if a review detected it, false if a user marked it done
 * @param undoneOn the day on which the finding came back
 */
public record Fix(
    String findingId,
    @ColumnName("promise") FindingSnapshot snapshot,
    LocalDate earliestOn,
    LocalDate fixedOn,
    boolean noticed,
    @Nullable LocalDate undoneOn) {
  WatchedSpend watched() {
    return snapshot.meter();
  }

  /** The finding's monthly saving under these terms; null if it had no estimate. */
  @Nullable BigDecimal promisedSaving(BillingTerms terms) {
    return snapshot.listUsd() == null ? null : terms.apply(snapshot.listUsd());
  }

  Fix undone(LocalDate day) {
    return new Fix(findingId, snapshot, earliestOn, fixedOn, noticed, day);
  }

  boolean isInLedgerOn(LocalDate day) {
    return fixedOn.isAfter(day.minusDays(FixDetection.LEDGER_DAYS));
  }

  String key() {
    return findingId + " " + fixedOn;
  }
}
