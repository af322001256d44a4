package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.spend.Amounts;
import dev.querytab.model.catalog.PartitionMonth;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import dev.querytab.savings.evidence.TableAccess;
import dev.querytab.store.catalog.CatalogReader;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/** Partitions that never expire, although no query reads that far back. */
final class OldPartitions implements SavingsRule {
  /** Thirteen months keep a comparison with the year before. */
  private static final int KEPT_DAYS = 400;

  private enum Verdict {
    NO_LAYOUT,
    NO_OPTIONS,
    NO_PARTITIONS,
    NO_COST,
    OLD
  }

  /** So many tables with one verdict. Unless that is OLD, only the first are named. */
  private record Alike(Verdict verdict, long tables, List<String> names) {
    void report(RuleContext context, String reason) {
      context.couldNotCheck(names, tables, reason);
    }
  }

  @Override
  public String title() {
    return "Old partitions that never expire";
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    boolean anyLayouts = inputs.tables().anyLayouts();
    if (!anyLayouts) {
      context.couldNotCheck(SharedPhrases.NO_LAYOUTS);
    }
    if (!context.hasTables() || !anyLayouts) {
      return;
    }
    inputs
        .session()
        .query("savings/rules/old-partitions")
        .bind("minimum", context.roughMinimum())
        .bind("keptDays", KEPT_DAYS)
        .mapTo(Alike.class)
        .forEach(
            alike -> {
              switch (alike.verdict()) {
                case NO_LAYOUT -> alike.report(context, SharedPhrases.NO_LAYOUT);
                case NO_OPTIONS -> alike.report(context, SharedPhrases.NO_OPTIONS);
                case NO_PARTITIONS -> alike.report(context, "there is no PARTITIONS data for it");
                case NO_COST -> alike.report(context, SharedPhrases.NO_COST);
                case OLD -> examine(context, alike.names());
              }
            });
  }

  private static void examine(RuleContext context, List<String> names) {
    RuleInputs inputs = context.inputs();
    inputs.tables().expect(names);
    inputs.access().expectReads(names);
    Map<String, List<PartitionMonth>> months =
        new CatalogReader(inputs.session().handle()).partitions(names);
    for (String name : names) {
      examine(
          context,
          requireNonNull(inputs.table(name)),
          requireNonNull(requireNonNull(inputs.layout(name)).partitionColumn()),
          requireNonNull(months.get(name)));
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
        || !reads.stream().allMatch(OldPartitions::staysRecent)) {
      return;
    }
    List<String> queries = reads.stream().map(read -> requireNonNull(read.fingerprint())).toList();
    if (!context.readSql(queries.stream())) {
      context.couldNotCheck(table.name(), SharedPhrases.TOO_MUCH_SQL);
      return;
    }
    if (!queries.stream()
        .map(query -> TableRead.scansOf(inputs.queries().get(query), table.name()))
        .allMatch(scans -> !scans.isEmpty() && TableRead.boundedByLiteral(scans, column))) {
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
            .restingOn(Premise.readOnlyRecently(table.name(), queries, KEPT_DAYS))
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
                GuardedScripts.expirePartitions(
                    table,
                    inputs.layout(table.name()),
                    inputs.tables().options(table.name()),
                    KEPT_DAYS))
            .risk(
                "Every older partition is deleted at once, and after "
                    + SharedPhrases.UNDO_DAYS
                    + " days cannot be brought back. A rebuild of what depends on this table would lose that history. Export it to Cloud Storage first if it must be kept.")
            .risk(IdleTables.costOfDeleting(context, table, physical, saving)));
  }

  private static boolean staysRecent(TableAccess.Read read) {
    return read.fingerprint() != null
        && read.maxLookbackDays() != null
        && read.maxLookbackDays() < KEPT_DAYS
        && !read.fixedStart();
  }
}
