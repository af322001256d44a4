package dev.querytab.rules;

import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.StoredTable;
import dev.querytab.evidence.Work;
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
public record Claim(String spend, BigDecimal amount, boolean slotTime) {
  private static final String COMPUTE = "compute ";
  private static final String EITHER = "billing of ";

  public Claim(String spend, BigDecimal amount) {
    this(spend, amount, false);
  }

  static Claim on(Work work, BigDecimal amount) {
    return new Claim(COMPUTE + work.key(), amount, work.runs(Work.RESERVED) > 0);
  }

  /** Null unless the claim is on some work's cost. */
  @Nullable Work work(Evidence evidence) {
    return spend.startsWith(COMPUTE) ? evidence.work(spend.substring(COMPUTE.length())) : null;
  }

  static Claim on(StoredTable table, BigDecimal amount) {
    return new Claim("storage " + table.name() + (table.deleted() ? " dropped" : ""), amount);
  }

  /** Of the findings that make this claim, only one can be followed with gain. */
  static Claim onBillingOf(String dataset) {
    return new Claim(EITHER + dataset, BigDecimal.ZERO);
  }

  public boolean excludesOthers() {
    return spend.startsWith(EITHER);
  }

  static Claim added(BigDecimal cost) {
    return new Claim("added", cost.negate());
  }
}
