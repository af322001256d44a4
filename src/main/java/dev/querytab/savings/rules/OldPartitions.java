package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.spend.Amounts;
import dev.querytab.googlesql.lint.TableScan;
import dev.querytab.model.catalog.Catalog;
import dev.querytab.model.catalog.PartitionMonth;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.catalog.TableOptions;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.ParsedQuery;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import dev.querytab.savings.evidence.TableAccess;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;

/** Partitions that never expire, although no query reads that far back. */
final class OldPartitions implements SavingsRule {
  /** Thirteen months keep a comparison with the year before. */
  private static final int KEPT_DAYS = 400;

  @Override
  public String title() {
    return "Old partitions that never expire";
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    Catalog catalog = inputs.catalog();
    if (catalog.layouts().isEmpty()) {
      context.couldNotCheck(SharedPhrases.NO_LAYOUTS);
    }
    for (StoredTable table : context.tables()) {
      TableLayout layout = catalog.layouts().get(table.name());
      String column = layout == null ? null : layout.partitionColumn();
      if (!table.isBaseTable()
          || (table.cost() != null && inputs.isNegligible(table.cost()))
          || IdleTables.shardPrefix(table) != null) {
        continue;
      }
      if (layout == null && !catalog.layouts().isEmpty()) {
        context.couldNotCheck(table.name(), SharedPhrases.NO_LAYOUT);
      }
      if (layout == null || column == null || !layout.holdsTime(column)) {
        continue;
      }
      TableOptions options = catalog.options().get(table.name());
      List<PartitionMonth> months = catalog.partitions().get(table.name());
      if (options == null || months == null) {
        context.couldNotCheck(
            table.name(),
            options == null ? SharedPhrases.NO_OPTIONS : "there is no PARTITIONS data for it");
      } else if (table.cost() == null) {
        context.couldNotCheck(table.name(), SharedPhrases.NO_COST);
      } else if (options.partitionExpirationDays() == null && options.expiresAt() == null) {
        examine(context, table, column, months);
      }
    }
  }

  private static void examine(
      RuleContext context, StoredTable table, String column, List<PartitionMonth> months) {
    RuleInputs inputs = context.inputs();
    LocalDate cutoff = table.day().minusDays(KEPT_DAYS);
    List<PartitionMonth> old =
        months.stream().filter(month -> month.month().atEndOfMonth().isBefore(cutoff)).toList();
    List<TableAccess.Read> reads = inputs.access().reads(table.name());
    if (old.isEmpty()
        || reads.isEmpty()
        || !context.seesReads(TableAccess.DAYS)
        || !reads.stream().allMatch(read -> staysRecent(inputs, table, column, read))) {
      return;
    }
    if (!inputs.visibility().covers(table)) {
      context.couldNotCheck(table.name(), SharedPhrases.NOT_COLLECTED);
      return;
    }
    // Only bytes at the long-term price count: the rest were changed lately, so are in use.
    long bytes =
        Math.min(
            old.stream().mapToLong(PartitionMonth::longTermLogicalBytes).sum(),
            requireNonNullElse(table.bytes().longTermLogical(), 0L));
    StoredBytes longTermOnly =
        new StoredBytes(
            0L, table.bytes().longTermLogical(), 0L, table.bytes().longTermPhysical(), 0L, 0L);
    BigDecimal longTerm =
        inputs.pricing().monthly(requireNonNull(table.model()), table.location(), longTermOnly);
    if (bytes == 0 || longTerm == null) {
      return;
    }
    long allLongTerm = requireNonNull(table.bytes().longTermLogical());
    BigDecimal saving = Amounts.prorate(longTerm, bytes, allLongTerm);
    long physical =
        (long)
            ((double) requireNonNullElse(table.bytes().longTermPhysical(), 0L)
                * bytes
                / allLongTerm);
    long furthest =
        reads.stream()
            .mapToLong(read -> requireNonNull(read.maxLookbackDays()))
            .max()
            .orElseThrow();
    context.found(
        FindingBuilder.aboutTable(
                table.name(),
                "Expire the partitions of %s after %s days"
                    .formatted(SharedPhrases.shortName(table.name()), KEPT_DAYS))
            .watching(WatchedSpend.Kind.STORAGE, List.of(table.name()))
            .atStake(table.cost())
            .saves(SavingClaim.on(table, saving))
            .because(
                "%s, from %s on, are older than that and hold %s.",
                Formats.count(
                    old.stream().mapToLong(PartitionMonth::partitions).sum(), "partition"),
                old.get(0).month(),
                Formats.bytes(bytes))
            .because(
                "Every query of the last %s days filtered on %s, and none reached back more than %s.",
                TableAccess.DAYS, column, Formats.count(furthest, "day"))
            .arithmetic(
                "%s of long-term storage × %s of %s = %s, once the snapshot has expired",
                context.money(longTerm),
                Formats.bytes(bytes),
                Formats.bytes(allLongTerm),
                context.money(saving))
            .assuming(inputs.visibility().caveat(TableAccess.DAYS))
            .fixUnless(
                DataLossRisks.ofSnapshot(inputs, table),
                SharedPhrases.SNAPSHOT_FIRST
                    + "set partition_expiration_days to "
                    + KEPT_DAYS
                    + ".",
                GuardedScripts.expirePartitions(inputs.catalog(), table, KEPT_DAYS))
            .risk(
                "Every older partition is deleted at once, and after "
                    + SharedPhrases.UNDO_DAYS
                    + " days cannot be brought back. A rebuild of what depends on this table would lose that history. Export it to Cloud Storage first if it must be kept.")
            .risk(IdleTables.costOfDeleting(context, table, physical, saving)));
  }

  private static boolean staysRecent(
      RuleInputs inputs, StoredTable table, String column, TableAccess.Read read) {
    ParsedQuery query =
        read.fingerprint() == null
                || read.maxLookbackDays() == null
                || read.maxLookbackDays() >= KEPT_DAYS
                || read.fixedStart()
            ? null
            : inputs.parsedQuery(read.fingerprint());
    List<TableScan> scans = TableRead.scansOf(query, table.name());
    return !scans.isEmpty() && TableRead.boundedByLiteral(scans, column);
  }
}
