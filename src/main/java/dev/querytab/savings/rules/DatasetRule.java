package dev.querytab.savings.rules;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The base of the rules that change how a whole dataset is billed. Their saving is claimed table by
 * table, so that it is not counted again when a table is dropped. On a large estate that is done
 * only for the costliest tables, and for those that other findings claim; the rest share a claim.
 */
abstract class DatasetRule implements SavingsRule {
  private static final int MAX_ITEMISED = 5_000;
  private static final BigDecimal ROUNDING = new BigDecimal("1e-9");

  /**
   * A change to one dataset.
   *
   * @param savingOn a table's part of the saving
   */
  record Change(
      String dataset,
      BigDecimal saving,
      FindingBuilder finding,
      Function<StoredTable, @Nullable BigDecimal> savingOn) {}

  /** Reports the changes, with their claims. Clones, views and dropped tables may be left out. */
  static void report(RuleContext context, List<Change> changes, boolean onlyBaseTables) {
    RuleInputs inputs = context.inputs();
    List<Change> worthwhile =
        changes.stream()
            .filter(change -> !inputs.isNegligible(change.saving()))
            .sorted(Comparator.comparing(Change::saving).reversed())
            .toList();
    List<Change> largest = worthwhile.stream().limit(context.room()).toList();
    context.leaveOut(worthwhile.size() - largest.size());
    if (largest.isEmpty()) {
      return;
    }
    ListMultimap<String, StoredTable> itemised =
        Multimaps.index(
            inputs
                .tables()
                .select(
                    inputs
                        .session()
                        .query("savings/rules/itemised-tables")
                        .bindArray(
                            "datasets",
                            String.class,
                            largest.stream().map(Change::dataset).toList())
                        .bindArray("claimed", String.class, context.claimedTables())
                        .bind("onlyBase", onlyBaseTables)
                        .bind("tables", MAX_ITEMISED)),
            StoredTable::dataset);
    for (Change change : largest) {
      FindingBuilder finding = change.finding();
      BigDecimal rest = change.saving();
      for (StoredTable table : itemised.get(change.dataset())) {
        finding.onTables(List.of(table.name()));
        BigDecimal part = change.savingOn().apply(table);
        if (part != null) {
          finding.saves(SavingClaim.on(table, part));
          rest = rest.subtract(part);
        }
      }
      if (rest.abs().compareTo(ROUNDING) > 0) {
        finding.saves(SavingClaim.onRestOf(change.dataset(), rest));
      }
      context.found(finding.saves(SavingClaim.onBillingOf(change.dataset())));
    }
  }
}
