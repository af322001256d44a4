package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Many tables that differ only in the date that ends their names. */
final class DateShards implements SavingsRule {
  private static final int MIN_SHARDS = 30;

  /**
   * The shards whose names begin alike.
   *
   * @param read those that some work reads by name
   * @param tagged the one whose columns are likeliest to have policy tags; null if none's are known
   */
  private record Series(
      String prefix,
      long shards,
      long bytes,
      String newest,
      List<String> read,
      @Nullable String tagged) {}

  @Override
  public String title() {
    return "Date shards that should be one table";
  }

  @Override
  public void check(RuleContext context) {
    if (!context.hasTables()) {
      return;
    }
    RuleInputs inputs = context.inputs();
    List<Series> all =
        inputs
            .session()
            .query("savings/rules/date-shards")
            .bind("minShards", MIN_SHARDS)
            .bindArray("read", String.class, inputs.tablesRead())
            .mapTo(Series.class)
            .list();
    if (!all.isEmpty()) {
      context.noteGapsInJobs();
    }
    inputs
        .tables()
        .expect(
            all.stream()
                .flatMap(series -> Stream.of(series.newest(), series.tagged()))
                .filter(Objects::nonNull)
                .toList());
    all.forEach(series -> examine(context, series));
  }

  private static void examine(RuleContext context, Series series) {
    RuleInputs inputs = context.inputs();
    String prefix = series.prefix();
    List<RecurringWork> readers =
        Stream.concat(Stream.of(prefix + "*"), series.read().stream())
            .flatMap(table -> inputs.regularReaders(table).stream())
            .distinct()
            .toList();
    StoredTable newest = requireNonNull(inputs.table(series.newest()));
    TableLayout layout = series.tagged() == null ? null : inputs.layout(series.tagged());
    context.found(
        FindingBuilder.about(
                FindingSubject.Kind.SHARDS,
                prefix + "*",
                "Merge the %s shards of %s* into one partitioned table"
                    .formatted(Formats.count(series.shards()), SharedPhrases.shortName(prefix)))
            .onTables(List.of(prefix + "*", newest.name()))
            .affecting(readers)
            .atStake(RecurringWork.monthlySum(readers, RecurringWork.ALL))
            .because(
                "They hold %s, and are read by %s.",
                Formats.bytes(series.bytes()), SharedPhrases.names(readers))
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
