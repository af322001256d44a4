package dev.querytab.analysis.explain;

import static dev.querytab.analysis.explain.PeriodSums.orUnknown;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Runs;
import dev.querytab.analysis.usage.StoredValues;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.analysis.workloads.Owners;
import dev.querytab.analysis.workloads.RunTotals;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.workloads.WorkloadKey;
import dev.querytab.model.workloads.WorkloadKind;
import dev.querytab.pricing.Pricing;
import dev.querytab.store.PagedList;
import dev.querytab.store.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The workloads that ran in either of two periods, with their costs in both. */
public final class WorkloadList {
  /** Each puts the largest first. */
  public enum Sort {
    COST("later_cost"),
    CHANGE("change"),
    RUNS("runs"),
    COST_PER_RUN("later_cost / nullif(runs, 0)");

    private final String sql;

    Sort(String sql) {
      this.sql = sql;
    }
  }

  /** The workloads whose keys begin alike, and so have one kind and tool. */
  public record Family(String stem, WorkloadKind kind, @Nullable String tool, long workloads) {}

  private static final Dimension WORKLOAD = Kind.WORKLOAD.dimension();

  private static final AtomicLong TABLES = new AtomicLong();

  private final PeriodComparison comparison;
  private final ReadSession session;
  private final Usage now;
  private final Usage before;

  /** A relation with the columns of workload-costs.sql, which is summed once for all its uses. */
  private final Supplier<String> costs;

  private final Supplier<List<Family>> families = Suppliers.memoize(this::findFamilies);

  public WorkloadList(PeriodComparison comparison) {
    this(comparison.ofWorkloads(), comparison.now().usage(), comparison.before().usage(), null);
  }

  private WorkloadList(
      PeriodComparison comparison, Usage now, Usage before, @Nullable String costs) {
    this.comparison = comparison;
    this.session = comparison.now().session();
    this.now = now;
    this.before = before;
    this.costs = costs == null ? Suppliers.memoize(this::sumCosts) : () -> costs;
  }

  /** Spares a scan: so few are ranked in the heap. */
  private WorkloadList only(Collection<String> keys) {
    String unranked =
        "(SELECT unnest(CAST([%s] AS VARCHAR[])) AS workload, 0 AS later_cost, 0 AS earlier_cost)"
            .formatted(keys.stream().map(Sql::literal).collect(Collectors.joining(", ")));
    return new WorkloadList(
        comparison, now.whereAny(WORKLOAD, keys), before.whereAny(WORKLOAD, keys), unranked);
  }

  /** Those whose name or key holds this text, in any case. */
  public WorkloadList named(String text) {
    StoredValues.Matches matches =
        session.storedValues().containing(WORKLOAD, List.of(text.toLowerCase(Locale.ROOT)));
    return new WorkloadList(comparison, now.where(matches), before.where(matches), null);
  }

  public WorkloadList ofKind(WorkloadKind kind) {
    Stream<String> stems =
        families().stream()
            .filter(family -> family.kind() == kind)
            .map(family -> Sql.literal(family.stem()));
    String ofKind = "(FROM %s WHERE %s)".formatted(costs.get(), Sql.in("stem", stems));
    String isOne = "workload IN (SELECT workload FROM " + ofKind + ")";
    return new WorkloadList(comparison, now.where(isOne), before.where(isOne), ofKind);
  }

  /** The costliest first. */
  public List<Family> families() {
    return families.get();
  }

  /** What the rows sum to. */
  public Totals total() {
    return orUnknown(comparison.now(), now.total());
  }

  public Totals previousTotal() {
    return orUnknown(comparison.before(), before.total());
  }

  /** A workload without jobs in either period has a row too. */
  public WorkloadRow row(String key) {
    List<WorkloadRow> found = rowsOf(List.of(key));
    return found.isEmpty() ? rows(Map.of(key, new PeriodSums()), Map.of()).get(0) : found.get(0);
  }

  /** Those of a few workloads that ran in either period, costliest first. */
  public List<WorkloadRow> rowsOf(Collection<String> keys) {
    return only(keys).rows(Sort.COST, 0, keys.size()).stream()
        .sorted(
            Comparator.comparing((WorkloadRow row) -> row.tally().totals().pricedCost()).reversed())
        .toList();
  }

  /** A long list is read as it is used; see {@link PagedList}. */
  public List<WorkloadRow> rows(Sort sort, int skipped, int limit) {
    return rows(sort, false, skipped, limit);
  }

  public List<WorkloadRow> rows(Sort sort, boolean ascending, int skipped, int limit) {
    // Runs are slow to count, so those of all the workloads are counted only to sort by them.
    String withRuns =
        " LEFT JOIN (SELECT workload, %s AS runs FROM %s GROUP BY workload) USING (workload)"
            .formatted(Runs.COUNT, now.sql());
    Map<String, String> filling = periods();
    filling.put(
        "<costs>", costs.get() + (sort == Sort.RUNS || sort == Sort.COST_PER_RUN ? withRuns : ""));
    filling.put("<measure>", (ascending ? "-" : "") + sort.sql);
    filling.put("<runs>", Runs.COUNT);
    filling.put("<sums>", JobSums.COLUMNS);
    filling.put("<skipped>", String.valueOf(skipped));
    filling.put("<limit>", String.valueOf(limit));
    return PagedList.of(
        session.handle(), Sql.filled("analysis/explain/workload-list", filling), limit, this::read);
  }

  private List<WorkloadRow> read(String query) {
    Map<String, PeriodSums> page = new LinkedHashMap<>();
    Map<String, @Nullable Long> runCounts = new HashMap<>();
    session.forEachRow(
        query,
        row -> {
          String key = requireNonNull(row.text(1));
          runCounts.put(key, row.isNull(2) ? null : row.number(2));
          page.computeIfAbsent(key, unused -> new PeriodSums())
              .add(session.sums(row, 5), row.flag(3), row.flag(4));
        });
    return rows(page, runCounts);
  }

  private List<WorkloadRow> rows(
      Map<String, PeriodSums> page, Map<String, @Nullable Long> runCounts) {
    Map<String, String> owners = new HashMap<>(Owners.of(now, page.keySet()));
    Set<String> stopped = Maps.filterValues(page, sums -> sums.now.isEmpty()).keySet();
    if (!stopped.isEmpty()) {
      owners.putAll(Owners.of(before, stopped));
    }
    session.names().lookUp(WORKLOAD, page.keySet());
    boolean comparable = comparison.likeForLike() != null && !comparison.unevenlyPriced();
    Pricing pricing = session.pricing();
    List<WorkloadRow> rows = new ArrayList<>();
    page.forEach(
        (key, sums) -> {
          Totals totals = orUnknown(comparison.now(), sums.now.totals(pricing));
          Long runs =
              sums.now.isEmpty() && totals.cost() != null ? Long.valueOf(0) : runCounts.get(key);
          rows.add(
              new WorkloadRow(
                  WorkloadKey.parse(key),
                  session.names().of(WORKLOAD, key),
                  owners.get(key),
                  new RunTotals(totals, runs),
                  orUnknown(comparison.before(), sums.before.totals(pricing)).cost(),
                  comparable ? sums.change(pricing) : null,
                  sums.base(pricing)));
        });
    return rows;
  }

  private Map<String, String> periods() {
    return new HashMap<>(
        Map.of(
            "<now>",
            now.sql(),
            "<before>",
            before.sql(),
            "<compared>",
            comparison.compared().passesSql()));
  }

  private String sumCosts() {
    String table = "workload_costs_" + TABLES.incrementAndGet();
    Map<String, String> filling = periods();
    filling.put("<costs>", table);
    Sql.run(session.handle(), "analysis/explain/workload-costs", filling);
    return table;
  }

  private List<Family> findFamilies() {
    List<Family> found = new ArrayList<>();
    session.forEachRow(
        "SELECT stem, min(workload), count(*) FROM %s GROUP BY stem ORDER BY sum(later_cost) DESC NULLS LAST, stem"
            .formatted(costs.get()),
        row -> {
          WorkloadKey example = WorkloadKey.parse(requireNonNull(row.text(1)));
          found.add(
              new Family(
                  requireNonNull(row.text(0)), example.kind(), example.tool(), row.number(2)));
        });
    return found;
  }
}
