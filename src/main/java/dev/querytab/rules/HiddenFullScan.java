package dev.querytab.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.catalog.TableLayout;
import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.QueryText;
import dev.querytab.evidence.StoredTable;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Formats;
import dev.querytab.lint.Scan;
import dev.querytab.price.Pricing;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A recurring query that reads nearly all of a table although its text looks filtered: it goes
 * through a view, or its filter takes in all history or does not prune. Only the bytes show it.
 */
final class HiddenFullScan implements Rule {
  /** Of the table's bytes. Columns that it leaves out hide a full scan, but never fake one. */
  private static final double LEAST_SHARE = 0.75;

  /** A filter that reaches no further back than this is doing its job, on a short table. */
  private static final int SHORT_REACH_DAYS = 90;

  @Override
  public String title() {
    return "Full scans that the text does not show";
  }

  @Override
  public void check(Inquiry inquiry) {
    Evidence evidence = inquiry.evidence();
    if (inquiry.tables().isEmpty()) {
      return;
    }
    for (Work work : inquiry.recurring()) {
      // A job that builds a table whole is meant to read its sources whole.
      boolean rebuilds =
          !work.tablesWritten().isEmpty() && work.is("SELECT", "CREATE_TABLE_AS_SELECT");
      QueryText text =
          rebuilds || work.bytesPerRun() < LEAST_SHARE * Pricing.GIB ? null : inquiry.parsed(work);
      if (text != null) {
        work.tablesRead().stream()
            .map(evidence::table)
            .filter(table -> table != null && table.isPlain() && size(table) >= Pricing.GIB)
            .max(Comparator.comparingLong(HiddenFullScan::size))
            .ifPresent(table -> examine(inquiry, work, text, table));
      }
    }
  }

  private static long size(StoredTable table) {
    return requireNonNullElse(table.bytes().logical(), 0L);
  }

  private static void examine(Inquiry inquiry, Work work, QueryText text, StoredTable table) {
    Evidence evidence = inquiry.evidence();
    Map<Boolean, List<Scan>> byDirect =
        text.scans().stream()
            .collect(
                Collectors.partitioningBy(scan -> table.name().equals(work.resolve(scan.table()))));
    List<Scan> direct = byDirect.getOrDefault(true, List.of());
    // What the text names, and the job does not bill as a stored table, is a view.
    List<Scan> views =
        byDirect.getOrDefault(false, List.of()).stream()
            .filter(scan -> !scan.table().endsWith("*"))
            .filter(scan -> evidence.table(String.valueOf(work.resolve(scan.table()))) == null)
            .toList();
    List<Scan> scans = direct.isEmpty() ? views : direct;
    Set<String> viewNames =
        direct.isEmpty()
            ? views.stream()
                .map(scan -> String.valueOf(work.resolve(scan.table())))
                .collect(Collectors.toSet())
            : Set.of();
    List<String> others =
        work.tablesRead().stream()
            .filter(other -> !other.equals(table.name()) && !viewNames.contains(other))
            .toList();
    double bytes =
        work.bytesPerRun()
            - others.stream()
                .mapToLong(other -> requireNonNullElse(evidence.size(other), 0L))
                .sum();
    TableLayout layout = evidence.catalog().layouts().get(table.name());
    if (bytes < LEAST_SHARE * size(table)
        || !looksPruned(scans, !direct.isEmpty(), layout)
        || reachesBackBriefly(evidence, work, table, direct, layout)) {
      return;
    }
    if (others.stream().anyMatch(other -> evidence.size(other) == null)) {
      inquiry.couldNotCheck(work.name(), "the size of some of its tables is unknown");
    } else if (layout == null && !direct.isEmpty()) {
      inquiry.couldNotCheck(table.name(), Phrases.NO_LAYOUT);
    } else {
      inquiry.found(
          draft(inquiry, work, table, layout, direct.isEmpty() ? views : List.of(), bytes));
    }
  }

  /** Where the text or the layout shows the full scan, other rules raise it. */
  private static boolean looksPruned(
      List<Scan> scans, boolean direct, @Nullable TableLayout layout) {
    if (layout == null || layout.partitionColumn() == null) {
      return (layout == null || !direct)
          && scans.stream().anyMatch(scan -> !scan.filters().isEmpty() || !scan.certain());
    }
    return !scans.isEmpty()
        && (!direct
            || scans.stream()
                .map(scan -> scan.pruning(layout))
                .allMatch(Set.of(Scan.Pruning.PRUNED, Scan.Pruning.UNSURE)::contains));
  }

  private static boolean reachesBackBriefly(
      Evidence evidence,
      Work work,
      StoredTable table,
      List<Scan> direct,
      @Nullable TableLayout layout) {
    return layout != null
        && layout.partitionColumn() != null
        && !direct.isEmpty()
        && TableReader.reachBackBy(direct, layout.partitionColumn())
        && evidence.traffic().reads(table.name()).stream()
            .anyMatch(
                read ->
                    work.key().equals(read.fingerprint())
                        && read.longestReach() != null
                        && read.longestReach() <= SHORT_REACH_DAYS);
  }

  private static Draft draft(
      Inquiry inquiry,
      Work work,
      StoredTable table,
      @Nullable TableLayout layout,
      List<Scan> views,
      double bytes) {
    String name = Phrases.brief(table.name());
    String column = layout == null ? null : layout.partitionColumn();
    BigDecimal atStake =
        work.monthly(Work.EXECUTED).multiply(BigDecimal.valueOf(bytes / work.bytesPerRun()));
    String change;
    if (column == null) {
      change =
          "Filter the view on the column that "
              + name
              + " is partitioned or clustered by. If there is none, cluster it by what the query filters on.";
    } else if (views.isEmpty()) {
      change =
          "Bound "
              + column
              + " to the days that the query needs, with a constant, a parameter or a script's variable. A bound that comes from another table does not prune.";
    } else {
      change =
          "Filter the view on "
              + column
              + ", by which "
              + name
              + " is partitioned. If the query does, change the view to pass that column through unaltered.";
    }
    return Draft.about(work, "Narrow " + work.name() + ", which reads nearly all of " + name)
        .atStake(atStake)
        .because(
            "A run reads at least "
                + Formats.bytes(bytes)
                + " of "
                + name
                + ", which holds "
                + Formats.bytes(size(table))
                + ". It cost "
                + inquiry.spent(work, Work.EXECUTED)
                + ".")
        .because(
            views.isEmpty()
                ? "The table is partitioned by "
                    + column
                    + ", but the query's conditions leave out next to none of it."
                : "The text does not name the table, which it reads through "
                    + Formats.some(views.stream().map(Scan::table).distinct().toList())
                    + ".")
        .sum(
            "No saving is given, because how much history the query needs is for its author to say.")
        .fix(change, null)
        .risk("A narrower filter leaves older rows out of the result.");
  }
}
