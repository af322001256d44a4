package dev.querytab.savings.rules;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A month's saving on one piece of spend, which is never more than that spend.
 *
 * @param spend a kind of charge with the work or table that incurs it; findings that name the same
 *     one overlap
 * @param amount negative for what the fix adds
 * @param slotTime whether the work runs in a reservation, where less of it need not mean a lower
 *     bill
 */
public record SavingClaim(String spend, BigDecimal amount, boolean slotTime) {
  private static final String COMPUTE = "compute ";
  private static final String EITHER = "billing of ";

  public SavingClaim(String spend, BigDecimal amount) {
    this(spend, amount, false);
  }

  static SavingClaim on(RecurringWork work, BigDecimal amount) {
    return new SavingClaim(COMPUTE + work.key(), amount, work.runs(RecurringWork.RESERVED) > 0);
  }

  /** Null unless the claim is on some work's cost. */
  @Nullable RecurringWork work(RuleInputs inputs) {
    return spend.startsWith(COMPUTE) ? inputs.work(spend.substring(COMPUTE.length())) : null;
  }

  static SavingClaim on(StoredTable table, BigDecimal amount) {
    return new SavingClaim("storage " + table.name() + (table.deleted() ? " dropped" : ""), amount);
  }

  /** Of the findings that make this claim, only one can be followed with gain. */
  static SavingClaim onBillingOf(String dataset) {
    return new SavingClaim(EITHER + dataset, BigDecimal.ZERO);
  }

  public boolean excludesOthers() {
    return spend.startsWith(EITHER);
  }

  static SavingClaim added(BigDecimal cost) {
    return new SavingClaim("added", cost.negate());
  }
}
