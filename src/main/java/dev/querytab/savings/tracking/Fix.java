package dev.querytab.savings.tracking;

import dev.querytab.pricing.BillingTerms;
import dev.querytab.savings.rules.SavingsRule;
import dev.querytab.savings.rules.SavingsRules;
import dev.querytab.savings.rules.WatchedSpend;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.function.Predicate;
import org.jdbi.v3.core.mapper.reflect.ColumnName;
import org.jspecify.annotations.Nullable;

/**
 * A record that a finding was fixed.
 *
 * @param snapshot the finding as it was before the fix
 * @param earliestOn the first day on which the change may have been made
 * @param fixedOn the day on which it was marked done, or its spend fell
 * @param noticed true if a review detected it, false if a user marked it done
 * @param undoneOn the day on which the finding came back, and the saving ended
 * @param reopenedOn the day on which the finding opened again on other SQL, while the saving went
 *     on
 */
public record Fix(
    String findingId,
    @ColumnName("promise") FindingSnapshot snapshot,
    LocalDate earliestOn,
    LocalDate fixedOn,
    boolean noticed,
    @Nullable LocalDate undoneOn,
    @Nullable LocalDate reopenedOn) {

  static Fix made(
      String findingId,
      FindingSnapshot snapshot,
      LocalDate earliestOn,
      LocalDate fixedOn,
      boolean noticed) {
    return new Fix(findingId, snapshot, earliestOn, fixedOn, noticed, null, null);
  }

  /** Whether it keeps its finding off the list. */
  boolean closesFinding() {
    return undoneOn == null && reopenedOn == null;
  }

  boolean isOfRule(Predicate<SavingsRule> test) {
    return SavingsRules.ALL.stream()
        .anyMatch(rule -> rule.id().equals(snapshot.rule()) && test.test(rule));
  }

  WatchedSpend watched() {
    return snapshot.meter();
  }

  /** The finding's monthly saving under these terms; null if it had no estimate. */
  @Nullable BigDecimal promisedSaving(BillingTerms terms) {
    return snapshot.listUsd() == null ? null : terms.apply(snapshot.listUsd());
  }

  Fix undone(LocalDate day) {
    return new Fix(findingId, snapshot, earliestOn, fixedOn, noticed, day, null);
  }

  Fix reopened(LocalDate day) {
    return new Fix(findingId, snapshot, earliestOn, fixedOn, noticed, null, day);
  }

  boolean isInLedgerOn(LocalDate day) {
    return fixedOn.isAfter(day.minusDays(FixDetection.LEDGER_DAYS));
  }

  /** Findings that have become one may each have had a fix on the same day. */
  String key() {
    return findingId + " " + fixedOn + " " + watched().keys().hashCode();
  }
}
