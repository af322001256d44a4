package dev.querytab.analysis.workloads;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What feeds a workload or a table, and what reads it, with the period's costs. Only the days of a
 * filter apply, since hiding a reader would make shared cost look exclusive.
 *
 * @param own the workload's cost; null for a table
 * @param family the table's name in the graph, which its shards and copies share; null for a
 *     workload
 * @param sources a few of the tables upstream that no stored job wrote
 * @param seen the days whose reads count
 */
public record Lineage(
    @Nullable Totals own,
    @Nullable String family,
    UpstreamCost upstream,
    Workloads feeders,
    Workloads readers,
    List<String> sources,
    long sourceCount,
    Drawing drawing,
    Period seen) {

  /** The id of the workload or table itself, in {@link Arc}s. */
  public static final long SUBJECT = 0;

  /** Where a member lies from the subject. One in a cycle lies on both sides. */
  public enum Side {
    UPSTREAM,
    DOWNSTREAM
  }

  /**
   * A workload, or if that is null a table.
   *
   * @param tableName a table, with * for its date; or the one that one-off queries build
   * @param example a name of that table which jobs have used
   * @param steps 1 for a workload that is next to the subject
   * @param via for a workload, the table on its way to the subject
   */
  public record Member(
      Side side,
      long id,
      @Nullable String workload,
      @Nullable String environment,
      @Nullable String tableName,
      @Nullable String example,
      int steps,
      boolean exclusive,
      @Nullable String via,
      boolean listed,
      boolean drawn) {}

  /** A table has no cost. */
  public record Priced(Member member, Totals totals) {}

  /** The costliest workloads on one side, and the number and cost of the others. */
  public record Workloads(List<Priced> listed, long others, Totals othersTotals) {}

  /** Data flows from tail to head. One end is a table, and the other a workload. */
  public record Arc(long tail, long head) {}

  /**
   * A part of the graph that is small enough to draw.
   *
   * @param members all but the subject
   */
  public record Drawing(
      List<Priced> members, List<Arc> arcs, long workloadsLeftOut, long tablesLeftOut) {}

  public static UpstreamCost upstream(ReadSession session, Filter filter, String workload) {
    return new LineageWalk(session, filter, workload, null).upstreamCost();
  }

  /** Lists up to so many workloads on each side. */
  public static Lineage ofWorkload(ReadSession session, Filter filter, String workload, int rows) {
    return new LineageWalk(session, filter, workload, null).lineage(rows);
  }

  public static Lineage ofTable(ReadSession session, Filter filter, String table, int rows) {
    return new LineageWalk(session, filter, null, table).lineage(rows);
  }
}
