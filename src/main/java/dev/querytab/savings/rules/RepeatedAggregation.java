package dev.querytab.savings.rules;

import static dev.querytab.savings.rules.TableRead.BILLED_BY_BYTES;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.googlesql.lint.Aggregation;
import dev.querytab.googlesql.lint.TableScan;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.catalog.TableOptions;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Identifiers;
import dev.querytab.pricing.Pricing;
import dev.querytab.savings.evidence.ParsedQuery;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An aggregation that is computed again and again from a table that only grows. */
final class RepeatedAggregation implements SavingsRule {
  private static final int MIN_RUNS = 30;
  private static final long MINIMUM_BYTES = 10L << 20;

  /** The view's assumed size, as a fraction of what a run reads. The real size is unknown. */
  private static final double VIEW_SHARE = 0.1;

  /** BigQuery's default is a refresh at most every 30 minutes. */
  private static final long MAX_REFRESHES = 48L * RunRate.MONTH;

  @Override
  public String title() {
    return "Aggregations fit for a materialized view";
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    for (RecurringWork work : context.recurring()) {
      ParsedQuery query =
          work.isOnly("SELECT")
                  && work.runs(BILLED_BY_BYTES) >= MIN_RUNS
                  && work.tablesRead().size() == 1
              ? context.parsed(work)
              : null;
      Aggregation aggregation = query == null ? null : query.aggregation();
      String name = aggregation == null ? null : work.resolve(aggregation.table());
      if (aggregation == null
          || name == null
          || name.endsWith("*")
          || aggregation.groupedBy().stream()
              .anyMatch(column -> isFineGrained(inputs, name, column))) {
        continue;
      }
      StoredTable table = inputs.table(name);
      Long size = inputs.size(name);
      TableLayout layout = inputs.layout(name);
      TableOptions options = requireNonNullElse(inputs.tables().options(name), TableOptions.NONE);
      if (table == null
          || size == null
          || !(inputs.seesChangesTo(name) || inputs.isStreamedInto(name))) {
        context.couldNotCheck(
            work.name(), "the size of its table, or how that changes, is unknown");
      } else if (layout == null && TableRead.mayFilter(requireNonNull(query).scans())) {
        context.couldNotCheck(name, SharedPhrases.NO_LAYOUT);
      } else if (readsAllOf(layout, requireNonNull(query))
          && options.partitionExpirationDays() == null
          && table.isBaseTable()
          && size >= Pricing.GIB
          && onlyGrows(inputs, table)) {
        propose(context, work, table, aggregation);
      }
    }
  }

  /** A view would cover the whole table, so a query that reads a slice says nothing of its size. */
  private static boolean readsAllOf(@Nullable TableLayout layout, ParsedQuery query) {
    return layout == null
        || !TableRead.mayFilter(query.scans())
        || (layout.clustering().isEmpty()
            && (layout.partitionColumn() == null
                || query.scans().stream()
                    .allMatch(scan -> scan.pruning(layout) == TableScan.Pruning.MISSING)));
  }

  /** A view grouped by an id or an instant is about as long as its table. */
  private static boolean isFineGrained(RuleInputs inputs, String table, String column) {
    TableLayout layout = inputs.layout(table);
    String name = column.toLowerCase(Locale.ROOT);
    return name.matches("(.*_)?(id|uuid|key|email|at|ts|timestamp|time)")
        || (layout != null
            && Set.of("TIMESTAMP", "DATETIME", "FLOAT64")
                .contains(String.valueOf(layout.typeOf(name))));
  }

  /** A load may replace the table too, which its time-travel bytes would show. */
  private static boolean onlyGrows(RuleInputs inputs, StoredTable table) {
    long physical = requireNonNullElse(table.bytes().physical(), 0L);
    return !inputs.unexamined().of(table.name()).rewritten()
        && inputs.writers(table.name()).stream()
            .allMatch(
                writer ->
                    writer.isOnly("INSERT")
                        || writer
                            .groups()
                            .allMatch(group -> "LOAD".equals(group.billing().facts().jobType())))
        && requireNonNullElse(table.bytes().timeTravel(), physical) * 4 < physical;
  }

  private static void propose(
      RuleContext context, RecurringWork work, StoredTable table, Aggregation aggregation) {
    RuleInputs inputs = context.inputs();
    Pricing pricing = inputs.pricing();
    long size = requireNonNull(table.bytes().logical());
    long writes =
        inputs.writers(table.name()).stream().mapToLong(RecurringWork::monthlyRuns).sum()
            + inputs.unexamined().of(table.name()).writeRuns();
    long refreshes =
        inputs.isStreamedInto(table.name()) ? MAX_REFRESHES : Math.min(MAX_REFRESHES, writes);
    long viewBytes = Math.max(MINIMUM_BYTES, (long) (work.meanBytesPerRun() * VIEW_SHARE));
    // An incremental refresh reads the new rows and the view.
    long newBytes =
        refreshes == 0 ? 0 : size * RunRate.MONTH / Math.max(RunRate.MONTH, table.ageDays());
    BigDecimal refreshing = pricing.onDemand(table.location(), refreshes * viewBytes + newBytes);
    BigDecimal reading = pricing.onDemand(table.location(), work.runs(BILLED_BY_BYTES) * viewBytes);
    if (refreshing == null || reading == null) {
      context.couldNotCheck(work.name(), "its table's location has no price");
      return;
    }
    BigDecimal now = work.monthly(BILLED_BY_BYTES);
    BigDecimal after = work.runRate().monthly(reading);
    // Not a suffix: a wildcard that matches a view fails.
    String view =
        table.dataset() + ".summary_" + table.shortName() + "_" + work.key().substring(0, 6);
    context.found(
        FindingBuilder.about(work, "Serve " + work.name() + " from a materialized view")
            .because(
                "It aggregates %s (%s), which is only added to, and cost %s.",
                SharedPhrases.shortName(table.name()),
                Formats.bytes(size),
                context.spent(work, BILLED_BY_BYTES))
            .atStake(now)
            .saves(SavingClaim.on(work, now.subtract(after)))
            .saves(SavingClaim.added(refreshing))
            .arithmetic(
                "%s now − %s reading the view − %s for %s refreshes = %s",
                context.money(now),
                context.money(after),
                context.money(refreshing),
                Formats.count(refreshes),
                context.money(now.subtract(after).subtract(refreshing)))
            .assuming(
                "The view is a tenth of what a run reads now, "
                    + Formats.bytes(viewBytes)
                    + ". Check its size once it is made.")
            .assuming(
                "Each refresh reads the whole view, and together they read a month's new rows, "
                    + Formats.bytes(newBytes)
                    + ".")
            .fix(
                "Create the view, which costs about one run. BigQuery then answers the query from it, with no change to the query.",
                createView(inputs, table, view, aggregation))
            .risk(
                "An UPDATE, DELETE or MERGE on the table makes the next refresh read it all again. Standard edition cannot create materialized views. Dropping the view undoes it."));
  }

  /** Uses the table's full name, since a short one would resolve in whichever project runs it. */
  private static String createView(
      RuleInputs inputs, StoredTable table, String view, Aggregation aggregation) {
    String from = "\nFROM " + Identifiers.quote(aggregation.table());
    String select =
        aggregation.definition().replace(from, "\nFROM " + Identifiers.quote(table.name()));
    String create = "CREATE MATERIALIZED VIEW " + Identifiers.quote(view) + " AS\n" + select + ";";
    return DataLossRisks.mayExpireBeside(inputs, table)
        ? create
            + "\n-- Or it would take any default expiration of its dataset.\n"
            + SharedPhrases.setOption("MATERIALIZED VIEW", view, "expiration_timestamp = NULL")
        : create;
  }
}
