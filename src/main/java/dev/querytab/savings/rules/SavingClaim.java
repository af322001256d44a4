package dev.querytab.savings.rules;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import java.math.BigDecimal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of a finding's monthly saving that comes from one piece of spend, such as one query's
 * compute or one table's storage. It is never more than that spend.
 *
 * @param spend identifies that piece; findings with claims on the same one overlap
 * @param amount negative for a cost that the fix adds
 * @param slotTime whether the work runs in a reservation, where less slot time need not lower the
 *     bill
 * @param workloads the share of that spend which each workload has, by key; empty unless it is on
 *     jobs
 */
public record SavingClaim(
    String spend, BigDecimal amount, boolean slotTime, Map<String, Double> workloads) {
  private static final String COMPUTE = "compute ";
  private static final String STORAGE = "storage ";
  private static final String EXCLUSIVE = "billing of ";

  public SavingClaim(String spend, BigDecimal amount) {
    this(spend, amount, false, Map.of());
  }

  static SavingClaim on(RecurringWork work, BigDecimal amount) {
    return new SavingClaim(
        COMPUTE + work.key(), amount, work.usesReservation(), work.sharesOfWorkloads());
  }

  /** Null unless the claim is on some work's cost. */
  @Nullable RecurringWork work(RuleInputs inputs) {
    return spend.startsWith(COMPUTE) ? inputs.work(spend.substring(COMPUTE.length())) : null;
  }

  static SavingClaim on(StoredTable table, BigDecimal amount) {
    return new SavingClaim(STORAGE + table.name() + (table.deleted() ? " dropped" : ""), amount);
  }

  /** Null unless the claim is on a table's storage. */
  @Nullable String table() {
    return spend.startsWith(STORAGE) ? spend.substring(STORAGE.length()) : null;
  }

  /** For those of a dataset's tables that have no claim of their own. */
  static SavingClaim onRestOf(String dataset, BigDecimal amount) {
    return new SavingClaim("rest of " + dataset, amount);
  }

  /** Has no amount. Of the findings on one dataset's billing, only the largest counts. */
  static SavingClaim onBillingOf(String dataset) {
    return new SavingClaim(EXCLUSIVE + dataset, BigDecimal.ZERO);
  }

  public boolean excludesOthers() {
    return spend.startsWith(EXCLUSIVE);
  }

  static SavingClaim added(BigDecimal cost) {
    return new SavingClaim("added", cost.negate());
  }
}
