package dev.querytab.analysis.workloads;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.JobKind;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.TableGraph;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.workloads.Lineage.Arc;
import dev.querytab.analysis.workloads.Lineage.Member;
import dev.querytab.analysis.workloads.Lineage.Priced;
import dev.querytab.analysis.workloads.Lineage.Side;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import dev.querytab.model.workloads.WorkloadKey;
import dev.querytab.model.workloads.WorkloadKind;
import dev.querytab.store.Sql;
import dev.querytab.store.coverage.CollectedRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** Walks the {@link TableGraph} from one workload or table. The walk stays in temporary tables. */
final class LineageWalk {
  /** Long enough for a monthly report to have run, however short the period. */
  private static final int MIN_DAYS_SEEN = 35;

  private static final int DRAWN_ON_A_SIDE = 10;
  private static final int LOOSE_TABLES_ON_A_SIDE = 6;
  private static final int NAMED_SOURCES = 10;
  private static final String NONE = "CAST(NULL AS VARCHAR)";

  private record Counts(
      long feeders, long readers, long workloads, long tables, @Nullable String family) {}

  private final ReadSession session;
  private final @Nullable String workload;
  private final Period seen;
  private final Spend spend;
  private final Map<String, String> filling = TableGraph.numbers();

  /** Either the workload or the table is null. */
  LineageWalk(
      ReadSession session, Filter filter, @Nullable String workload, @Nullable String table) {
    this.session = session;
    this.workload = workload;
    Period period = filter.period();
    seen = Period.endingOn(period.to(), Math.max(period.length(), MIN_DAYS_SEEN), period.zone());
    spend = new Spend(session, filter.onlyDays());
    boolean isTest = workload != null && WorkloadKey.parse(workload).kind() == WorkloadKind.TEST;
    filling.put("<workload>", workload == null ? NONE : Sql.literal(workload));
    filling.put("<table>", table == null ? NONE : Sql.literal(table));
    filling.put("<can_keep>", String.valueOf(!isTest));
    filling.put("<usage>", spend.usage().sql());
    filling.put(
        "<unnamed_usage>",
        session.select(Filter.all(seen)).whereKind(kind -> kind.lacks(Kind.WORKLOAD)).sql());
    filling.put(
        "<has_columns>",
        session
            .sql()
            .isKind(
                kind ->
                    !kind.gaps().contains(JobKind.Gap.TEXT)
                        && !kind.gaps().contains(JobKind.Gap.LABELS)));
    filling.put("<quarters>", spend.usage().timeSql());
    filling.put("<sums>", JobSums.COLUMNS);
    filling.put("<listed>", String.valueOf(NAMED_SOURCES));
    filling.put("<is_collected>", isCollected());
    filling.put("<workloads>", String.valueOf(DRAWN_ON_A_SIDE));
    filling.put("<loose_tables>", String.valueOf(LOOSE_TABLES_ON_A_SIDE));
    TableGraph.stageArcs(session, period, seen, table);
    run("analysis/workloads/lineage-upstream");
  }

  UpstreamCost upstreamCost() {
    run("analysis/workloads/lineage-costs");
    return upstreamCost(gaps());
  }

  Lineage lineage(int rows) {
    filling.put("<rows>", String.valueOf(rows));
    run("analysis/workloads/lineage-downstream");
    run("analysis/workloads/lineage-costs");
    run("analysis/workloads/lineage-picture");
    List<Member> members = query("analysis/workloads/lineage-members").mapTo(Member.class).list();
    Map<String, Totals> costs =
        costsBy(
            "side || if(rank <= %s OR id IN (SELECT id FROM drawn), id, 0)".formatted(rows),
            "member_costs JOIN (SELECT side, id, rank FROM ranked) USING (side, id)");
    Map<String, Totals> others =
        costsBy(
            "side",
            "member_costs SEMI JOIN (FROM ranked WHERE rank > " + rows + ") USING (side, id)");
    List<Priced> priced =
        members.stream()
            .map(
                member ->
                    new Priced(
                        member, costs.getOrDefault(member.side().name() + member.id(), nothing())))
            .toList();
    Counts counts = query("analysis/workloads/lineage-counts").mapTo(Counts.class).one();
    LineageGaps gaps = gaps();
    return new Lineage(
        workload == null ? null : own(workload),
        counts.family(),
        upstreamCost(gaps),
        side(Side.UPSTREAM, priced, counts.feeders(), others),
        side(Side.DOWNSTREAM, priced, counts.readers(), others),
        gaps.sources(),
        gaps.sourceCount(),
        drawing(priced, counts),
        seen);
  }

  private Lineage.Workloads side(
      Side side, List<Priced> priced, long count, Map<String, Totals> others) {
    List<Priced> listed =
        priced.stream()
            .filter(each -> each.member().side() == side && each.member().listed())
            .toList();
    return new Lineage.Workloads(
        listed, count - listed.size(), others.getOrDefault(side.name(), nothing()));
  }

  private Lineage.Drawing drawing(List<Priced> priced, Counts counts) {
    Map<Long, Priced> drawn = new LinkedHashMap<>();
    priced.stream()
        .filter(each -> each.member().drawn())
        .forEach(each -> drawn.putIfAbsent(each.member().id(), each));
    long tables = drawn.values().stream().filter(each -> each.member().workload() == null).count();
    return new Lineage.Drawing(
        List.copyOf(drawn.values()),
        session.handle().select("FROM drawn_arcs ORDER BY ALL").mapTo(Arc.class).list(),
        counts.workloads() - (drawn.size() - tables),
        counts.tables() - tables);
  }

  private UpstreamCost upstreamCost(LineageGaps gaps) {
    List<String> feeders = gaps.hiddenFeeders();
    List<String> readers = gaps.hiddenReaders();
    if (workload != null && !gaps.anyInputs() && own(workload).cacheHits() > 0) {
      feeders.add("its queries were answered from the cache, and name no tables");
    }
    if (lacksJobs(spend.filter().period())) {
      feeders.add("some of the period's jobs are not collected");
    }
    if (!seesOrganization()) {
      readers.add("reads from projects that are not collected leave no trace");
    }
    if (lacksJobs(seen)
        || spend.coverage().extent(seen.day(seen.from()).range(), true)
            == Coverage.Extent.MISSING) {
      readers.add("some jobs of " + Formats.period(seen) + " are not collected");
    }
    if (spend.total().cost() == null && spend.total().jobs() == 0) {
      return new UpstreamCost(Totals.UNKNOWN, Totals.UNKNOWN, false, false, false, List.of());
    }
    if (gaps.feeders() == 0 && !feeders.isEmpty()) {
      String note = "What feeds it is unknown: " + String.join("; ", feeders) + ".";
      return new UpstreamCost(Totals.UNKNOWN, Totals.UNKNOWN, false, false, false, List.of(note));
    }
    Map<String, Totals> costs =
        costsBy(
            "part",
            "member_costs, unnest(['all', if(exclusive, 'exclusive', '')]) AS parts (part) WHERE side = 'UPSTREAM'");
    Totals all = costs.getOrDefault("all", Totals.ZERO);
    Totals exclusive = costs.getOrDefault("exclusive", Totals.ZERO);
    boolean atMost = !readers.isEmpty() && exclusive.pricedCost().signum() > 0;
    if (all.unpricedJobs() > 0) {
      feeders.add("it excludes " + Formats.count(all.unpricedJobs(), "job") + " without a price");
    }
    List<String> notes = new ArrayList<>();
    if (!feeders.isEmpty()) {
      notes.add("The upstream cost may be higher: " + String.join("; ", feeders) + ".");
    }
    if (atMost) {
      notes.add("The part for it alone may be lower: " + String.join("; ", readers) + ".");
    }
    boolean uncertain = gaps.strayRuns() && gaps.feeders() > 0;
    if (uncertain) {
      notes.add(
          "The part for it alone is uncertain: some jobs that read or wrote the tables upstream came without their text or labels. They count as other workloads, but may be its own runs, or those of one that feeds it.");
    }
    return new UpstreamCost(
        all,
        uncertain && exclusive.pricedCost().signum() == 0 ? Totals.UNKNOWN : exclusive,
        !feeders.isEmpty(),
        atMost && !uncertain,
        uncertain,
        notes);
  }

  private Totals own(String key) {
    Totals totals = spend.usage().where(Kind.WORKLOAD.dimension(), key).total();
    return totals.equals(Totals.ZERO) ? nothing() : totals;
  }

  /** The cost of a workload that has no jobs in the period. */
  private Totals nothing() {
    return spend.total().equals(Totals.UNKNOWN) ? Totals.UNKNOWN : Totals.ZERO;
  }

  /** Exact sums of rows like those of member_costs, by an expression that has few values. */
  private Map<String, Totals> costsBy(String key, String rows) {
    Map<String, CostAccumulator> sums = new HashMap<>();
    session.forEachRow(
        "SELECT %s, CAST(kind AS BIGINT), %s FROM %s GROUP BY ALL"
            .formatted(key, JobSums.COLUMNS, rows),
        row ->
            sums.computeIfAbsent(requireNonNull(row.text(0)), name -> new CostAccumulator())
                .add(session.sums(row, 1)));
    return Map.copyOf(Maps.transformValues(sums, sum -> sum.totals(session.pricing())));
  }

  /** Whether the store has holes in these days, as opposed to beginning or ending in them. */
  private boolean lacksJobs(Period days) {
    Coverage coverage = spend.coverage();
    return coverage.onlyOwnJobs(days)
        || (!coverage.sparse()
            && days.days().stream()
                .map(day -> days.day(day).range())
                .anyMatch(
                    day ->
                        coverage.surrounds(day)
                            && coverage.extent(day, true) != Coverage.Extent.COMPLETE));
  }

  private boolean seesOrganization() {
    return session.summary().collectedRanges().stream()
        .anyMatch(range -> range.scope() == CollectedRange.Scope.ORGANIZATION);
  }

  /** A condition on the column "project". An export that names no project may hold any. */
  private String isCollected() {
    List<CollectedRange> ranges = session.summary().collectedRanges();
    return ranges.stream().anyMatch(range -> range.project() == null)
        ? "true"
        : Sql.in(
            "lower(project)",
            ranges.stream().map(range -> Sql.literal(requireNonNull(range.project()))).distinct());
  }

  private LineageGaps gaps() {
    return query("analysis/workloads/lineage-gaps").mapTo(LineageGaps.class).one();
  }

  private Query query(String file) {
    return session.handle().createQuery(Sql.filled(file, filling));
  }

  private void run(String file) {
    Sql.run(session.handle(), file, filling);
  }
}
