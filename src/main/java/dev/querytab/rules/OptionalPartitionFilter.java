package dev.querytab.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.catalog.TableLayout;
import dev.querytab.catalog.TableOptions;
import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.Identifiers;
import dev.querytab.lint.Scan;
import dev.querytab.price.Pricing;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/** A partitioned table that lets queries leave its partition filter out, and has some that do. */
final class OptionalPartitionFilter implements Rule {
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
    long safe =
        readers.stream()
            .filter(
                reader ->
                    reader.scans().stream()
                        .allMatch(scan -> scan.pruning(layout) == Scan.Pruning.PRUNED))
            .count();
    // Where no reader filters, reading it whole is how the table is used.
    if (failing.isEmpty() || safe == 0) {
      return;
    }
    long doubtful = inquiry.evidence().readers(table).size() - failing.size() - safe;
    Draft draft =
        Draft.aboutTable(table, "Require a partition filter on " + Phrases.brief(table))
            .touching(failing.stream().map(TableReader::work).toList())
            .atStake(
                failing.stream().map(TableReader::monthly).reduce(BigDecimal.ZERO, BigDecimal::add))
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
            .fix(
                "First give each query that would fail a filter on "
                    + layout.partitionColumn()
                    + ". Then require one.",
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
}
