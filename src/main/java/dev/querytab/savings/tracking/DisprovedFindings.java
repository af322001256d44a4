package dev.querytab.savings.tracking;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.TreeMultimap;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.TableGraph;
import dev.querytab.savings.evidence.ReadVisibility;
import dev.querytab.savings.evidence.TableUse;
import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.rules.Premise;
import dev.querytab.store.Sql;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Finds the findings whose {@link Premise} recent jobs disprove. It reads only those jobs. */
final class DisprovedFindings {
  private DisprovedFindings() {}

  /**
   * Returns their ids.
   *
   * @param since no job that ended earlier is unchecked
   * @param reviewed when the newest job that the review saw ended
   */
  static Set<String> among(
      List<Finding> findings, ReadSession session, Instant since, Instant reviewed) {
    Map<String, Premise> premises = new HashMap<>();
    TreeMultimap<String, String> byTable = TreeMultimap.create();
    for (Finding finding : findings) {
      Premise premise = finding.premise();
      if (premise != null) {
        String id = finding.id();
        premises.put(id, premise);
        premise.tables().forEach(table -> byTable.put(table, id));
      }
    }
    Set<String> disproved = new TreeSet<>();
    if (premises.isEmpty()) {
      return disproved;
    }
    if (ReadVisibility.anyUnknownReads(session, since)) {
      disproved.addAll(Maps.filterValues(premises, Premise::needsEveryRead).keySet());
    }
    session
        .handle()
        .createQuery(Sql.filled("savings/tracking/recent-uses", TableGraph.since(since)))
        .bind("reviewed", reviewed)
        .bind("viewRefresh", JobGroup.VIEW_REFRESH)
        .bindArray("names", String.class, byTable.keySet())
        .mapTo(TableUse.class)
        .forEach(
            use ->
                matching(byTable, use.name()).stream()
                    .filter(id -> requireNonNull(premises.get(id)).isDisprovedBy(use))
                    .forEach(disproved::add));
    return disproved;
  }

  private static Collection<String> matching(TreeMultimap<String, String> byTable, String name) {
    if (!name.endsWith("*")) {
      return byTable.get(name);
    }
    String prefix = name.substring(0, name.length() - 1);
    return byTable.asMap().subMap(prefix, prefix + Character.MAX_VALUE).values().stream()
        .flatMap(Collection::stream)
        .toList();
  }
}
