package dev.querytab.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.catalog.Catalog;
import dev.querytab.catalog.PartitionMonth;
import dev.querytab.catalog.TableLayout;
import dev.querytab.catalog.TableOptions;
import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.QueryText;
import dev.querytab.evidence.StoredTable;
import dev.querytab.evidence.Traffic;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.StoredBytes;
import dev.querytab.lint.Scan;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.List;

/** Partitions that are kept for ever, although no query reaches back to them. */
final class OldPartitions implements Rule {
  /** Thirteen months keep a comparison with the year before. */
  private static final int KEPT_DAYS = 400;

  @Override
  public String title() {
    return "Old partitions that never expire";
  }

  @Override
  public void check(Inquiry inquiry) {
    Evidence evidence = inquiry.evidence();
    Catalog catalog = evidence.catalog();
    if (catalog.layouts().isEmpty()) {
      inquiry.couldNotCheck("there is no COLUMNS data on how tables are partitioned");
    }
    for (StoredTable table : inquiry.tables()) {
      TableLayout layout = catalog.layouts().get(table.name());
      String column = layout == null ? null : layout.partitionColumn();
      if (!table.isPlain()
          || (table.cost() != null && table.cost().compareTo(evidence.floor()) < 0)
          || IdleTables.shardPrefix(table) != null) {
        continue;
      }
      if (layout == null && !catalog.layouts().isEmpty()) {
        inquiry.couldNotCheck(table.name(), Phrases.NO_LAYOUT);
      }
      if (layout == null || column == null || !layout.holdsTime(column)) {
        continue;
      }
      TableOptions options = catalog.options().get(table.name());
      List<PartitionMonth> months = catalog.partitions().get(table.name());
      if (options == null || months == null) {
        inquiry.couldNotCheck(
            table.name(),
            options == null ? Phrases.NO_OPTIONS : "there is no PARTITIONS data for it");
      } else if (table.cost() == null) {
        inquiry.couldNotCheck(table.name(), Phrases.NO_COST);
      } else if (options.partitionExpirationDays() == null && options.expiresAt() == null) {
        examine(inquiry, table, column, months);
      }
    }
  }

  private static void examine(
      Inquiry inquiry, StoredTable table, String column, List<PartitionMonth> months) {
    Evidence evidence = inquiry.evidence();
    LocalDate cutoff = table.day().minusDays(KEPT_DAYS);
    List<PartitionMonth> old =
        months.stream().filter(month -> month.month().atEndOfMonth().isBefore(cutoff)).toList();
    List<Traffic.Read> reads = evidence.traffic().reads(table.name());
    if (old.isEmpty()
        || reads.isEmpty()
        || !inquiry.seesReads(Traffic.DAYS)
        || !reads.stream().allMatch(read -> staysRecent(evidence, table, column, read))) {
      return;
    }
    if (!evidence.sight().covers(table)) {
      inquiry.couldNotCheck(table.name(), Phrases.NOT_COLLECTED);
      return;
    }
    // Only bytes at the long-term price count: the rest were changed lately, so are in use.
    long bytes =
        Math.min(
            old.stream().mapToLong(PartitionMonth::longTermLogicalBytes).sum(),
            requireNonNullElse(table.bytes().longTermLogical(), 0L));
    BigDecimal longTerm =
        evidence
            .reading()
            .pricing()
            .monthly(
                requireNonNull(table.model()),
                table.location(),
                new StoredBytes(
                    0L,
                    table.bytes().longTermLogical(),
                    0L,
                    table.bytes().longTermPhysical(),
                    0L,
                    0L));
    if (bytes == 0 || longTerm == null) {
      return;
    }
    long allLongTerm = requireNonNull(table.bytes().longTermLogical());
    BigDecimal saving =
        longTerm
            .multiply(BigDecimal.valueOf(bytes))
            .divide(BigDecimal.valueOf(allLongTerm), MathContext.DECIMAL64);
    long physical =
        (long)
            ((double) requireNonNullElse(table.bytes().longTermPhysical(), 0L)
                * bytes
                / allLongTerm);
    inquiry.found(
        Draft.aboutTable(
                table.name(),
                "Expire the partitions of "
                    + Phrases.brief(table.name())
                    + " after "
                    + KEPT_DAYS
                    + " days")
            .stored(List.of(table.name()))
            .atStake(table.cost())
            .saves(Claim.on(table, saving))
            .because(
                Formats.count(old.stream().mapToLong(PartitionMonth::partitions).sum(), "partition")
                    + ", from "
                    + old.get(0).month()
                    + " on, are older than that and hold "
                    + Formats.bytes(bytes)
                    + ".")
            .because(
                "Every query of the last "
                    + Traffic.DAYS
                    + " days filtered on "
                    + column
                    + ", and none reached back more than "
                    + Formats.count(
                        reads.stream()
                            .mapToLong(read -> requireNonNull(read.longestReach()))
                            .max()
                            .orElseThrow(),
                        "day")
                    + ".")
            .sum(
                inquiry.money(longTerm)
                    + " of long-term storage × "
                    + Formats.bytes(bytes)
                    + " of "
                    + Formats.bytes(allLongTerm)
                    + " = "
                    + inquiry.money(saving)
                    + ", once the snapshot has expired")
            .assuming(evidence.sight().limits(Traffic.DAYS))
            .fixUnless(
                Hazards.ofSnapshot(evidence, table),
                "Take a snapshot that expires in "
                    + Phrases.UNDO_DAYS
                    + " days, check it, then set partition_expiration_days to "
                    + KEPT_DAYS
                    + ".",
                Scripts.expirePartitions(evidence.catalog(), table, KEPT_DAYS))
            .risk(
                "Every older partition is deleted at once, and after "
                    + Phrases.UNDO_DAYS
                    + " days cannot be brought back. A rebuild of what depends on this table would lose that history. Export it to Cloud Storage first if it must be kept.")
            .risk(IdleTables.costOfDeleting(inquiry, table, physical, saving)));
  }

  private static boolean staysRecent(
      Evidence evidence, StoredTable table, String column, Traffic.Read read) {
    QueryText text =
        read.fingerprint() == null
                || read.longestReach() == null
                || read.longestReach() >= KEPT_DAYS
                || read.fixedStart()
            ? null
            : evidence.text(read.fingerprint());
    List<Scan> scans = TableReader.scansOf(text, table.name());
    return !scans.isEmpty() && TableReader.reachBackBy(scans, column);
  }
}
