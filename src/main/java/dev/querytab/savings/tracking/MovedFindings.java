package dev.querytab.savings.tracking;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.googlesql.text.Fingerprint;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.workloads.WorkloadKey;
import dev.querytab.model.workloads.WorkloadKind;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.rules.FindingSubject;
import dev.querytab.savings.rules.WatchedSpend;
import dev.querytab.store.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;

/**
 * The stored findings on a query that must now go by its workload: those of earlier releases, and
 * those whose workload has only now been named, as by an import of Looker's history. Their marks
 * and fixes move with them.
 *
 * @param presentIds by the id that each is stored under
 */
record MovedFindings(Map<String, String> presentIds) {
  static MovedFindings of(RuleInputs inputs) {
    ListMultimap<String, FindingLog.Entry> byQuery = ArrayListMultimap.create();
    for (FindingLog.Entry entry : FindingLog.read(inputs.session().handle()).entries().values()) {
      WatchedSpend watched = entry.lastSnapshot().meter();
      if (watched.kind() == WatchedSpend.Kind.COMPUTE && watched.keys().size() == 1) {
        byQuery.put(Iterables.getOnlyElement(watched.keys()), entry);
      }
    }
    SetMultimap<String, WorkloadKey> everRanFor = workloadsOf(byQuery.keySet(), inputs.session());
    Map<String, String> presentIds = new TreeMap<>();
    for (String query : everRanFor.keySet()) {
      RecurringWork running = inputs.work(query);
      WorkloadKey present =
          running == null ? everRanFor.get(query).iterator().next() : running.workload();
      List<String> formerSubjects = Lists.newArrayList(query);
      // A dashboard's query loses its name again once it runs past the end of Looker's history.
      if (running != null && present.kind() == WorkloadKind.BI_TABLE) {
        everRanFor.get(query).stream()
            .filter(workload -> workload.kind() == WorkloadKind.DASHBOARD)
            .forEach(dashboard -> formerSubjects.add(dashboard.key()));
      }
      for (FindingLog.Entry entry : byQuery.get(query)) {
        String rule = entry.snapshot().rule();
        String id = Finding.id(rule, FindingSubject.keyOf(query, present));
        if (!id.equals(entry.id())
            && formerSubjects.stream().anyMatch(key -> Finding.id(rule, key).equals(entry.id()))) {
          presentIds.put(entry.id(), id);
        }
      }
    }
    return new MovedFindings(presentIds);
  }

  void apply(Handle transaction, Instant now) {
    transaction.execute("CREATE OR REPLACE TEMP TABLE moves (former VARCHAR, id VARCHAR)");
    transaction
        .createUpdate("INSERT INTO moves SELECT unnest(:formers), unnest(:ids)")
        .bindArray("formers", String.class, presentIds.keySet())
        .bindArray("ids", String.class, presentIds.values())
        .execute();
    Sql.run(
        transaction,
        "savings/tracking/move",
        Map.of(
            "<now>",
            Sql.literal(now),
            "<grace_days>",
            String.valueOf(FixDetection.GRACE_DAYS + 1)));
  }

  /** In all stored history. The one that ran a query most comes first. */
  private static SetMultimap<String, WorkloadKey> workloadsOf(
      Set<String> keys, ReadSession session) {
    SetMultimap<String, WorkloadKey> workloads = LinkedHashMultimap.create();
    List<String> queries = keys.stream().filter(key -> key.matches("[0-9a-f]{16}")).toList();
    if (!queries.isEmpty()) {
      session.forEachRow(
          "SELECT fingerprint, workload FROM derived.usage WHERE %s GROUP BY ALL ORDER BY sum(jobs) DESC, workload"
              .formatted(session.sql().isAnyOf(Dimension.Kind.FINGERPRINT.dimension(), queries)),
          row ->
              workloads.put(
                  new Fingerprint(row.number(0)).toString(),
                  WorkloadKey.parse(requireNonNull(row.text(1)))));
    }
    return workloads;
  }
}
