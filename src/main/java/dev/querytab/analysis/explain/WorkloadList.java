package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.CostAccumulator;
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
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The workloads that ran in either of two periods, with their costs in both. */
public final class WorkloadList {
  /** Each is a column in workload-list.sql, and puts the largest first. */
  public enum Sort {
    COST,
    CHANGE,
    RUNS,
    COST_PER_RUN
  }

  /** The workloads whose keys begin alike, and so have one kind and tool. */
  public record Family(String stem, WorkloadKind kind, @Nullable String tool, long workloads) {}

  private static final Dimension WORKLOAD = Kind.WORKLOAD.dimension();

  /** As much of a key as decides its kind. */
  private static final String STEM =
      "regexp_extract(workload, '^(.*?: (queries on |(unit_)?test[.])?|.*)')";

  private static final class Sums {
    final CostAccumulator now = new CostAccumulator();
    final CostAccumulator before = new CostAccumulator();
    final CostAccumulator comparedNow = new CostAccumulator();
    final CostAccumulator comparedBefore = new CostAccumulator();
    @Nullable Long runs;
  }

  private final PeriodComparison comparison;
  private final ReadSession session;
  private final Usage now;
  private final Usage before;
  private final Supplier<List<Family>> families = Suppliers.memoize(this::findFamilies);

  public WorkloadList(PeriodComparison comparison) {
    this(comparison, comparison.now().usage(), comparison.before().usage());
  }

  private WorkloadList(PeriodComparison comparison, Usage now, Usage before) {
    this.comparison = comparison;
    this.session = comparison.now().session();
    this.now = now;
    this.before = before;
  }

  private WorkloadList narrowed(UnaryOperator<Usage> narrow) {
    return new WorkloadList(comparison, narrow.apply(now), narrow.apply(before));
  }

  public WorkloadList only(Collection<String> keys) {
    return narrowed(usage -> usage.whereAny(WORKLOAD, keys));
  }

  /** Those whose name or key holds this text, in any case. */
  public WorkloadList named(String text) {
    StoredValues.Matches matches =
        session.storedValues().containing(WORKLOAD, List.of(text.toLowerCase(Locale.ROOT)));
    return narrowed(usage -> usage.where(matches));
  }

  public WorkloadList ofKind(WorkloadKind kind) {
    String stems =
        Sql.in(
            STEM,
            families().stream()
                .filter(family -> family.kind() == kind)
                .map(family -> Sql.literal(family.stem())));
    // Testing each distinct key is far quicker than testing each job's.
    String keys =
        "SELECT workload FROM (SELECT max(workload) AS workload FROM (%s) GROUP BY workload) WHERE %s"
            .formatted(bothPeriods(), stems);
    return narrowed(usage -> usage.where("workload IN (" + keys + ")"));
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
    List<WorkloadRow> found = only(List.of(key)).rows(Sort.COST, 0, 1);
    return found.isEmpty() ? rows(Map.of(key, new Sums())).get(0) : found.get(0);
  }

  /** A long list is read as it is used; see {@link PagedList}. */
  public List<WorkloadRow> rows(Sort sort, int skipped, int limit) {
    String query =
        Sql.filled(
            "analysis/explain/workload-list",
            Map.of(
                "<now>", now.sql(),
                "<before>", before.sql(),
                "<compared>", comparison.compared().passesSql(),
                "<runs>", Runs.COUNT,
                "<sums>", JobSums.COLUMNS,
                "<sort>", sort.name(),
                "<skipped>", String.valueOf(skipped),
                "<limit>", String.valueOf(limit)));
    return PagedList.of(session.handle(), query, limit, this::read);
  }

  private List<WorkloadRow> read(String query) {
    Map<String, Sums> page = new LinkedHashMap<>();
    session.forEachRow(
        query,
        row -> {
          Sums sums = page.computeIfAbsent(requireNonNull(row.text(1)), key -> new Sums());
          JobSums jobs = session.sums(row, 5);
          sums.runs = row.isNull(2) ? null : row.number(2);
          (row.flag(3) ? sums.now : sums.before).add(jobs);
          if (row.flag(4)) {
            (row.flag(3) ? sums.comparedNow : sums.comparedBefore).add(jobs);
          }
        });
    return rows(page);
  }

  private List<WorkloadRow> rows(Map<String, Sums> page) {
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
          Long runs = sums.now.isEmpty() && totals.cost() != null ? Long.valueOf(0) : sums.runs;
          BigDecimal from = sums.comparedBefore.totals(pricing).cost();
          BigDecimal to = sums.comparedNow.totals(pricing).cost();
          rows.add(
              new WorkloadRow(
                  WorkloadKey.parse(key),
                  session.names().of(WORKLOAD, key),
                  owners.get(key),
                  new RunTotals(totals, runs),
                  orUnknown(comparison.before(), sums.before.totals(pricing)).cost(),
                  comparable && from != null && to != null ? to.subtract(from) : null,
                  requireNonNullElse(from, BigDecimal.ZERO)));
        });
    return rows;
  }

  /** No jobs cost nothing only in a period whose cost is known. */
  private static Totals orUnknown(Spend period, Totals part) {
    return part.jobs() == 0 && period.total().cost() == null ? Totals.UNKNOWN : part;
  }

  private String bothPeriods() {
    return "SELECT workload, cost FROM %s UNION ALL SELECT workload, 0 FROM %s"
        .formatted(now.sql(), before.sql());
  }

  private List<Family> findFamilies() {
    List<Family> found = new ArrayList<>();
    session.forEachRow(
        """
        SELECT %s AS stem, min(workload), count(*) FROM (SELECT workload, sum(cost) AS cost FROM (%s) GROUP BY workload)
        GROUP BY stem ORDER BY sum(cost) DESC NULLS LAST, stem"""
            .formatted(STEM, bothPeriods()),
        row -> {
          WorkloadKey example = WorkloadKey.parse(requireNonNull(row.text(1)));
          found.add(
              new Family(
                  requireNonNull(row.text(0)), example.kind(), example.tool(), row.number(2)));
        });
    return found;
  }
}
