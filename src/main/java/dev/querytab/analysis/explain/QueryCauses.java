package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.googlesql.text.Fingerprint;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Formats;
import dev.querytab.store.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The last level of the causes: the queries of some workloads. */
final class QueryCauses {
  private static final int ROWS = 5;
  private static final Dimension QUERY = Dimension.Kind.FINGERPRINT.dimension();

  private final ReadSession session;
  private final WorkloadFacts facts;
  private final ListMultimap<String, ComparedRuns> byWorkload = ArrayListMultimap.create();

  QueryCauses(PeriodComparison comparison, WorkloadFacts facts, Collection<String> workloads) {
    this.facts = facts;
    this.session = comparison.now().session();
    Map<List<String>, ComparedRuns> found = new LinkedHashMap<>();
    session.forEachRow(
        Sql.filled(
            "analysis/explain/changed-queries",
            Map.of(
                "<usage>",
                comparison
                    .compared()
                    .whereAny(Dimension.Kind.WORKLOAD.dimension(), workloads)
                    .sql(),
                "<is_later>",
                comparison.isLater().sql(),
                "<rows>",
                String.valueOf(ROWS),
                "<sums>",
                JobSums.COLUMNS)),
        row -> {
          String fingerprint = new Fingerprint(row.number(1)).toString();
          ComparedRuns runs =
              found.computeIfAbsent(
                  List.of(requireNonNull(row.text(0)), fingerprint),
                  key -> new ComparedRuns(fingerprint, null));
          (row.flag(2) ? runs.now() : runs.before()).add(session.sums(row, 3));
        });
    found.forEach((key, runs) -> byWorkload.put(key.get(0), runs));
    session.names().lookUp(QUERY, found.values().stream().map(ComparedRuns::fingerprint).toList());
  }

  /** Each query has its whole change, and a last row makes them sum to the workload's. */
  List<Cause> of(String workload, Cause.Kind kind, BigDecimal delta) {
    List<Cause> rows =
        byWorkload.get(workload).stream()
            .map(
                runs ->
                    describe(runs, kind, kind == Cause.Kind.EDITED ? facts.edit(workload) : null))
            .filter(row -> row.delta().signum() != 0)
            .sorted(Cause.LARGEST_FIRST)
            .collect(Collectors.toCollection(ArrayList::new));
    return rows.isEmpty()
        ? rows
        : Causes.withRest(
            rows, delta, "Other queries, any runs outside production, and ordinary variation.");
  }

  private Cause describe(
      ComparedRuns runs, Cause.Kind ofWorkload, WorkloadFacts.@Nullable Change edit) {

    BigDecimal was = session.pricing().money(runs.before().units());
    BigDecimal is = session.pricing().money(runs.now().units());
    Formats formats = session.settings().formats().apart(is, was);
    String detail =
        ": %s for %s, %s."
            .formatted(
                formats.money(is),
                Formats.count(runs.now().count(), "job"),
                runs.before().count() == 0
                    ? "up from 0"
                    : "against "
                        + formats.money(was)
                        + " for "
                        + Formats.count(runs.before().count()));
    boolean before = edit != null && edit.before().fingerprints().contains(runs.fingerprint());
    boolean since = edit != null && edit.after().fingerprints().contains(runs.fingerprint());
    String version = before == since ? "" : before ? ", before the edit" : ", since the edit";
    return new Cause(
        QUERY,
        runs.fingerprint(),
        session.names().of(QUERY, runs.fingerprint()),
        ofWorkload.ofPart(is.subtract(was)),
        is.subtract(was),
        null,
        null,
        version + detail,
        List.of());
  }
}
