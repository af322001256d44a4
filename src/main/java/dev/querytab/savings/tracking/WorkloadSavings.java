package dev.querytab.savings.tracking;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.querytab.analysis.spend.Amounts;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What can be saved on one workload, and what has been.
 *
 * @param findings the open ones that touch it, each whole, largest saving first
 * @param monthlySaving the part of their saving that is on this workload's jobs, so that no two
 *     workloads count the same money; null if none of it is estimated
 * @param fixes the lines of the ledger that are measured on its jobs, each whole
 */
public record WorkloadSavings(
    List<OpenFinding> findings, @Nullable BigDecimal monthlySaving, List<LedgerLine> fixes) {
  static final WorkloadSavings NONE = new WorkloadSavings(List.of(), null, List.of());

  /** By key, for the workloads that have a finding or a fix. */
  static Map<String, WorkloadSavings> byWorkload(List<OpenFinding> open, List<LedgerLine> ledger) {
    ListMultimap<String, OpenFinding> findings = ArrayListMultimap.create();
    open.forEach(each -> each.finding().workloads().forEach(key -> findings.put(key, each)));
    ListMultimap<String, LedgerLine> fixes = ArrayListMultimap.create();
    ledger.forEach(line -> line.workloads().forEach(key -> fixes.put(key, line)));
    return Maps.toMap(
        Sets.union(findings.keySet(), fixes.keySet()),
        key ->
            new WorkloadSavings(
                List.copyOf(findings.get(key)),
                Amounts.sumOrNull(findings.get(key), each -> each.addedByWorkload().get(key)),
                List.copyOf(fixes.get(key))));
  }
}
