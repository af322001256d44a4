package dev.querytab.analysis.usage;

import com.google.common.base.Ascii;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.model.time.Period;
import dev.querytab.model.workloads.WorkloadKey;
import dev.querytab.store.Sql;
import dev.querytab.store.jobs.JobContext;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs and workloads read and write which tables. The savings rules ask it job by job, about
 * exact names. Lineage walks its arcs, which are the same reads and writes summed by workload and
 * day.
 */
public final class TableGraph {
  /** The nodes that stand for what is neither a workload nor a known table. */
  public enum Outside {
    /** Read by a query that came without its tables. */
    UNKNOWN_SOURCE(1),
    /** Read by a copy or extract job. */
    COPY_SOURCE(2),
    /** Written by a statement that came without its destination. */
    UNKNOWN_TARGET(3),
    /** Whoever looks at a dashboard, an export or a query's answer. */
    RESULTS(4);

    private final int id;

    Outside(int id) {
      this.id = id;
    }

    /** Fills placeholders such as {@code <results>}. */
    public static Map<String, String> filling() {
      Map<String, String> ids = new HashMap<>();
      for (Outside node : values()) {
        ids.put("<" + Ascii.toLowerCase(node.name()) + ">", String.valueOf(node.id));
      }
      return ids;
    }
  }

  private static final int BLOCK_DAYS = 60;

  private TableGraph() {}

  /** A relation with a row for each job since a time; see graph-jobs.sql. */
  public static String jobsSince(Instant start) {
    return "(FROM %s WHERE billed_at >= %s)".formatted(jobs(since(start)), Sql.literal(start));
  }

  /** Likewise for each table that each job read, with the column table_name. */
  public static String readsSince(Instant start) {
    return reads(jobsSince(start), since(start));
  }

  /**
   * Makes the temporary view {@code arcs}; see graph-view.sql.
   *
   * @param seen the days whose arcs count, which include the period
   * @param table a name to match with wildcards, even if no job names it
   */
  public static void stageArcs(
      ReadSession session, Period period, Period seen, @Nullable String table) {
    JobContext.defineTableFamily(session.handle());
    Sql.run(
        session.handle(),
        "analysis/usage/graph-view",
        Map.of(
            "<period_mask>", maskByBlock(period),
            "<seen_mask>", maskByBlock(seen),
            "<first_block>", String.valueOf(block(seen.from())),
            "<last_block>", String.valueOf(block(seen.to())),
            "<table>", table == null ? "CAST(NULL AS VARCHAR)" : Sql.literal(table)));
  }

  /** Makes the arcs again for each day whose usage has changed. */
  static void refresh(Handle transaction, ZoneId zone) {
    Set<LocalDate> stale = new TreeSet<>();
    Sql.forEachRow(
        transaction,
        "SELECT DISTINCT CAST(quarter AS BIGINT) FROM derived.graph_stale",
        row -> stale.add(LocalDate.ofInstant(Quarters.start(row.number(0)), zone)));
    if (!stale.isEmpty()) {
      byBlock(stale).forEach((block, days) -> makeArcs(transaction, block, days, zone));
      Sql.runScript(transaction, "analysis/usage/build/graph-tidy");
    }
  }

  private static void makeArcs(Handle handle, long block, List<LocalDate> days, ZoneId zone) {
    RangeSet<Instant> times = TreeRangeSet.create();
    List<String> rows = new ArrayList<>();
    for (LocalDate day : days) {
      Period time = new Period(day, day, zone);
      times.add(time.range());
      rows.add(
          "(%s, %s, %s)".formatted(bit(day), Quarters.of(time.start()), Quarters.of(time.end())));
    }
    String quarters = Quarters.within(times);
    Map<String, String> filling = Outside.filling();
    filling.put("<block>", String.valueOf(block));
    filling.put("<mask>", mask(days));
    filling.put("<days>", String.join(", ", rows));
    filling.put("<jobs>", jobs(quarters));
    filling.put("<listed>", reads("graph_jobs", quarters));
    filling.put("<bi_tools>", UsageSlice.list(WorkloadKey.BI_TOOLS));
    filling.put("<sync_tools>", UsageSlice.list(WorkloadKey.SYNC_TOOLS));
    Sql.run(handle, "analysis/usage/build/graph-arcs", filling);
  }

  private static String jobs(String quarters) {
    String gap = String.valueOf(JobKind.Gap.TABLES.bit());
    return "("
        + Sql.filled(
            "analysis/usage/build/graph-jobs", Map.of("<quarters>", quarters, "<tables_gap>", gap))
        + ")";
  }

  private static String reads(String jobs, String quarters) {
    return "("
        + Sql.filled(
            "analysis/usage/build/graph-reads", Map.of("<quarters>", quarters, "<jobs>", jobs))
        + ")";
  }

  private static String since(Instant start) {
    return "quarter >= " + Quarters.of(start);
  }

  /** The bits of a period's days, as an expression over the column block. */
  private static String maskByBlock(Period period) {
    StringBuilder sql = new StringBuilder("CASE block");
    byBlock(period.days())
        .forEach((block, days) -> sql.append(" WHEN %s THEN %s".formatted(block, mask(days))));
    return sql + " ELSE 0 END";
  }

  private static Map<Long, List<LocalDate>> byBlock(Collection<LocalDate> days) {
    return days.stream()
        .collect(Collectors.groupingBy(TableGraph::block, TreeMap::new, Collectors.toList()));
  }

  private static String mask(List<LocalDate> days) {
    return "CAST(" + days.stream().mapToLong(day -> 1L << bit(day)).sum() + " AS BIGINT)";
  }

  private static long block(LocalDate day) {
    return Math.floorDiv(day.toEpochDay(), BLOCK_DAYS);
  }

  private static int bit(LocalDate day) {
    return Math.floorMod(day.toEpochDay(), BLOCK_DAYS);
  }
}
