package dev.querytab.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.catalog.TableLayout;
import dev.querytab.catalog.TableOptions;
import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.Traffic;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.Identifiers;
import dev.querytab.lint.Scan;
import dev.querytab.price.Pricing;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A partitioned table that lets queries leave its partition filter out, and has some that do. */
final class OptionalPartitionFilter implements Rule {
  /** Long enough for a monthly report to have come round. */
  private static final int LONGEST_PERIOD_DAYS = 35;

  @Override
  public String title() {
    return "Partitioned tables queried without their filter";
  }

  @Override
  public void check(Inquiry inquiry) {
    Evidence evidence = inquiry.evidence();
    if (evidence.catalog().layouts().isEmpty()) {
      inquiry.couldNotCheck("there is no COLUMNS data on how tables are partitioned");
    }
    evidence.gapsInWork().forEach(inquiry::couldNotCheck);
    new TreeMap<>(evidence.catalog().layouts())
        .forEach(
            (table, layout) -> {
              if (layout.partitionColumn() != null
                  && !evidence.readers(table).isEmpty()
                  && requireNonNullElse(evidence.size(table), Pricing.GIB) >= Pricing.GIB) {
                TableOptions options = evidence.catalog().options().get(table);
                if (options == null) {
                  inquiry.couldNotCheck(table, Phrases.NO_OPTIONS);
                } else if (!options.requirePartitionFilter()) {
                  examine(inquiry, table, layout);
                }
              }
            });
  }

  private static void examine(Inquiry inquiry, String table, TableLayout layout) {
    List<TableReader> readers = TableReader.of(inquiry, table);
    List<TableReader> failing =
        readers.stream()
            .filter(
                reader ->
                    reader.scans().stream()
                        .map(scan -> scan.pruning(layout))
                        .anyMatch(Set.of(Scan.Pruning.MISSING, Scan.Pruning.DEFEATED)::contains))
            .toList();
    List<Work> pruning =
        readers.stream()
            .filter(reader -> prune(reader.scans(), layout))
            .map(TableReader::work)
            .toList();
    int safe = pruning.size();
    // Where no reader filters, reading it whole is how the table is used.
    if (failing.isEmpty() || safe == 0) {
      return;
    }
    int doubtful = inquiry.evidence().readers(table).size() - failing.size() - safe;

    BigDecimal floor = inquiry.evidence().floor();
    if (TableReader.monthly(failing).compareTo(floor) < 0) {
      return;
    }
    List<String> endangered = endangered(inquiry.evidence(), table, layout, pruning);
    BigDecimal recurring =
        TableReader.monthly(
            failing.stream().filter(reader -> reader.work().pace().recurring()).toList());
    Draft draft =
        Draft.aboutTable(table, "Require a partition filter on " + Phrases.brief(table))
            .touching(failing.stream().map(TableReader::work).toList())
            .atStake(recurring.compareTo(floor) < 0 ? null : recurring)
            .sum(
                "No saving is given, because how much history these queries need is for their authors to say.")
            .because(
                "It is partitioned by "
                    + layout.partitionColumn()
                    + ". "
                    + Formats.count(safe, "query")
                    + " prune it, and "
                    + Formats.count(failing.size())
                    + " read every partition.")
            .fixUnless(
                endangered.isEmpty()
                    ? List.of()
                    : List.of(
                        "It could break what keeps being run: " + Formats.some(endangered) + "."),
                "First give each query that would fail a filter on "
                    + layout.partitionColumn()
                    + ". Then set the table's option require_partition_filter to TRUE.",
                "ALTER TABLE "
                    + Identifiers.quote(table)
                    + " SET OPTIONS (require_partition_filter = TRUE);")
            .risk(
                "From then on, every query without the filter fails, in views and dashboards too. "
                    + (doubtful == 0
                        ? ""
                        : "For "
                            + Formats.count(doubtful, "other query")
                            + " we cannot tell; dry-run them. ")
                    + "Setting it to FALSE undoes it. "
                    + Phrases.METADATA_EDIT);
    failing.stream()
        .limit(2 * Phrases.LISTED)
        .map(TableReader::work)
        .forEach(
            work ->
                draft.because(
                    "Would fail: "
                        + work.name()
                        + " ("
                        + work.key()
                        + "), "
                        + inquiry.spent(work, Work.ALL)
                        + "."));
    inquiry.found(draft);
  }

  /** What is expected to run again, a monthly report included, and is not known to prune. */
  private static List<String> endangered(
      Evidence evidence, String table, TableLayout layout, List<Work> pruning) {
    Map<String, String> names = new LinkedHashMap<>();
    evidence.regularReaders(table).forEach(work -> names.put(work.key(), work.name()));
    for (Traffic.Read read : evidence.traffic().reads(table)) {
      String query = read.fingerprint();
      if (query != null
          && read.overWeeks()
          && read.last().isAfter(evidence.daysAgo(LONGEST_PERIOD_DAYS))) {
        List<Scan> scans = TableReader.scansOf(evidence.text(query), table);
        if (scans.isEmpty() || !prune(scans, layout)) {
          names.putIfAbsent(query, "the query " + query);
        }
      }
    }
    pruning.forEach(work -> names.remove(work.key()));
    return List.copyOf(names.values());
  }

  private static boolean prune(List<Scan> scans, TableLayout layout) {
    return scans.stream().allMatch(scan -> scan.pruning(layout) == Scan.Pruning.PRUNED);
  }
}
