package dev.querytab.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.catalog.TableLayout;
import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.StoredTable;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Formats;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Many tables that differ only in the date that ends their names. */
final class DateShards implements Rule {
  private static final int LEAST_SHARDS = 30;

  /** Google Analytics writes these, and gives no choice. */
  private static final Pattern ANALYTICS_EXPORT =
      Pattern.compile(".*\\.(analytics_\\d+\\.[a-z_]+|\\d+\\.ga_sessions_)");

  @Override
  public String title() {
    return "Date shards that should be one table";
  }

  @Override
  public void check(Inquiry inquiry) {
    Map<String, List<StoredTable>> series = new TreeMap<>();
    for (StoredTable table : inquiry.tables()) {
      String prefix =
          table.isPlain() && !IdleTables.isCopy(table) && !IdleTables.isInScratchDataset(table)
              ? IdleTables.shardPrefix(table)
              : null;
      if (prefix != null && !ANALYTICS_EXPORT.matcher(prefix).matches()) {
        series.computeIfAbsent(prefix, key -> new ArrayList<>()).add(table);
      }
    }
    if (series.values().stream().anyMatch(shards -> shards.size() >= LEAST_SHARDS)) {
      inquiry.evidence().gapsInWork().forEach(inquiry::couldNotCheck);
    }
    series.forEach(
        (prefix, shards) -> {
          if (shards.size() >= LEAST_SHARDS) {
            examine(inquiry, prefix, shards);
          }
        });
  }

  private static void examine(Inquiry inquiry, String prefix, List<StoredTable> shards) {
    List<Work> readers =
        Stream.concat(Stream.of(prefix + "*"), shards.stream().map(StoredTable::name))
            .flatMap(table -> inquiry.evidence().regularReaders(table).stream())
            .distinct()
            .toList();
    Evidence evidence = inquiry.evidence();
    StoredTable newest = shards.get(shards.size() - 1);
    // The collector reads the columns of one shard only. Any tag on any shard counts.
    TableLayout layout =
        shards.stream()
            .map(shard -> evidence.catalog().layouts().get(shard.name()))
            .filter(Objects::nonNull)
            .max(Comparator.comparing(TableLayout::policyTags))
            .orElse(null);
    inquiry.found(
        new Draft(
                Subject.named(Subject.Kind.SHARDS, prefix + "*"),
                "Merge the "
                    + Formats.count(shards.size())
                    + " shards of "
                    + Phrases.brief(prefix)
                    + "* into one partitioned table")
            .onTables(List.of(prefix + "*", newest.name()))
            .touching(readers)
            .atStake(Inquiry.monthly(readers, Work.ALL))
            .because(
                "They hold "
                    + Formats.bytes(
                        shards.stream()
                            .mapToLong(shard -> requireNonNullElse(shard.bytes().logical(), 0L))
                            .sum())
                    + ", and are read by "
                    + Phrases.names(readers)
                    + ".")
            .because(
                "A query over a wildcard is never cached, and BigQuery opens the metadata of each shard.")
            .sum(
                "No saving is given: the same bytes are stored and read, and only repeated queries gain, from the cache.")
            .fixUnless(
                Hazards.ofCopy(evidence, newest, layout),
                "Copy them into one table that is partitioned by day, point their writer and readers at it, and replace filters on _TABLE_SUFFIX by ones on the day.",
                Scripts.merge(newest.dataset(), prefix.substring(newest.dataset().length() + 1)))
            .risk(
                "The copy reads every shard once, and is at the active price for 90 days. It takes the newest shard's schema and none of the shards' access rules, and one job can write at most 4,000 partitions. Keep the shards until all is well."));
  }
}
