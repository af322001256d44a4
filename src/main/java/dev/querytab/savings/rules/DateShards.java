package dev.querytab.savings.rules;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Many tables that differ only in the date that ends their names. */
final class DateShards implements SavingsRule {
  private static final int MIN_SHARDS = 30;

  /** Google Analytics writes these, and gives no choice. */
  private static final Pattern ANALYTICS_EXPORT =
      Pattern.compile(".*\\.(analytics_\\d+\\.[a-z_]+|\\d+\\.ga_sessions_)");

  @Override
  public String title() {
    return "Date shards that should be one table";
  }

  @Override
  public void check(RuleContext context) {
    Map<String, List<StoredTable>> series = new TreeMap<>();
    for (StoredTable table : context.tables()) {
      String prefix =
          table.isBaseTable() && !IdleTables.isCopy(table) && !IdleTables.isInScratchDataset(table)
              ? IdleTables.shardPrefix(table)
              : null;
      if (prefix != null && !ANALYTICS_EXPORT.matcher(prefix).matches()) {
        series.computeIfAbsent(prefix, key -> new ArrayList<>()).add(table);
      }
    }
    series.forEach(
        (prefix, shards) -> {
          if (shards.size() >= MIN_SHARDS) {
            context.noteGapsInJobs();
            examine(context, prefix, shards);
          }
        });
  }

  private static void examine(RuleContext context, String prefix, List<StoredTable> shards) {
    List<RecurringWork> readers =
        Stream.concat(Stream.of(prefix + "*"), shards.stream().map(StoredTable::name))
            .flatMap(table -> context.inputs().regularReaders(table).stream())
            .distinct()
            .toList();
    RuleInputs inputs = context.inputs();
    StoredTable newest = shards.get(shards.size() - 1);
    // The collector reads the columns of one shard only. Any tag on any shard counts.
    TableLayout layout =
        shards.stream()
            .map(shard -> inputs.layout(shard.name()))
            .filter(Objects::nonNull)
            .max(Comparator.comparing(TableLayout::policyTags))
            .orElse(null);
    context.found(
        FindingBuilder.about(
                FindingSubject.Kind.SHARDS,
                prefix + "*",
                "Merge the %s shards of %s* into one partitioned table"
                    .formatted(Formats.count(shards.size()), SharedPhrases.shortName(prefix)))
            .onTables(List.of(prefix + "*", newest.name()))
            .affecting(readers)
            .atStake(RecurringWork.monthlySum(readers, RecurringWork.ALL))
            .because(
                "They hold %s, and are read by %s.",
                Formats.bytes(StoredTable.knownBytes(shards, StoredBytes::logical)),
                SharedPhrases.names(readers))
            .because(
                "A query over a wildcard is never cached, and BigQuery opens the metadata of each shard.")
            .arithmetic(
                "No saving is given: the same bytes are stored and read, and only repeated queries gain, from the cache.")
            .fixUnless(
                DataLossRisks.ofCopy(inputs, newest, layout),
                "Copy them into one table that is partitioned by day, point their writer and readers at it, and replace filters on _TABLE_SUFFIX by ones on the day.",
                GuardedScripts.merge(
                    newest.dataset(), prefix.substring(newest.dataset().length() + 1)))
            .risk(
                "The copy reads every shard once, and is at the active price for 90 days. It takes the newest shard's schema and none of the shards' access rules, and one job can write at most 4,000 partitions. Keep the shards until all is well."));
  }
}
