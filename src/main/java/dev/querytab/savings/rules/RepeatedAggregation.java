package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.usage.JobGroup;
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
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One aggregation, worked out again and again from a table that only grows. */
final class RepeatedAggregation implements SavingsRule {
  private static final int LEAST_RUNS = 30;
  private static final long MINIMUM_BYTES = 10L << 20;

  /** How large the view would be cannot be known without reading the table. */
  private static final double VIEW_SHARE = 0.1;

  /** BigQuery's default is a refresh at most every 30 minutes. */
  private static final long MOST_REFRESHES = 48L * RunRate.MONTH;

  private static final Predicate<JobGroup> SERVED =
      RecurringWork.EXECUTED.and(RecurringWork.ON_DEMAND);

  @Override
  public String title() {
    return "Aggregations fit for a materialized view";
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    for (RecurringWork work : context.recurring()) {
      ParsedQuery text =
          work.is("SELECT") && work.runs(SERVED) >= LEAST_RUNS && work.tablesRead().size() == 1
              ? context.parsed(work)
              : null;
      Aggregation aggregation = text == null ? null : text.aggregation();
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
      TableLayout layout = inputs.catalog().layouts().get(name);
      if (table == null
          || size == null
          || !(inputs.seesChangesTo(name) || inputs.isStreamedInto(name))) {
        context.couldNotCheck(
            work.name(), "the size of its table, or how that changes, is unknown");
      } else if (layout == null && isFiltered(requireNonNull(text))) {
        context.couldNotCheck(name, SharedPhrases.NO_LAYOUT);
      } else if (readsAllOf(layout, requireNonNull(text))
          && inputs
                  .catalog()
                  .options()
                  .getOrDefault(name, TableOptions.NONE)
                  .partitionExpirationDays()
              == null
          && table.isPlain()
          && size >= Pricing.GIB
          && onlyGrows(inputs, table)) {
        propose(context, work, table, aggregation);
      }
    }
  }

  private static boolean isFiltered(ParsedQuery text) {
    return text.scans().stream().anyMatch(scan -> !scan.filters().isEmpty() || !scan.certain());
  }

  /**
   * The view would cover the whole table, so a query that reads a slice says nothing of its size.
   */
  private static boolean readsAllOf(@Nullable TableLayout layout, ParsedQuery text) {
    return layout == null
        || !isFiltered(text)
        || (layout.clustering().isEmpty()
            && (layout.partitionColumn() == null
                || text.scans().stream()
                    .allMatch(scan -> scan.pruning(layout) == TableScan.Pruning.MISSING)));
  }

  /** A view grouped by an id or an instant is about as long as its table. */
  private static boolean isFineGrained(RuleInputs inputs, String table, String column) {
    TableLayout layout = inputs.catalog().layouts().get(table);
    String name = column.toLowerCase(Locale.ROOT);
    return name.matches("(.*_)?(id|uuid|key|email|at|ts|timestamp|time)")
        || (layout != null
            && Set.of("TIMESTAMP", "DATETIME", "FLOAT64")
                .contains(String.valueOf(layout.typeOf(name))));
  }

  /** A load may replace the table too, which its time-travel bytes would show. */
  private static boolean onlyGrows(RuleInputs inputs, StoredTable table) {
    long physical = requireNonNullElse(table.bytes().physical(), 0L);
    return inputs.writers(table.name()).stream()
            .allMatch(
                writer ->
                    writer.is("INSERT")
                        || writer
                            .groups()
                            .allMatch(group -> "LOAD".equals(group.billing().facts().jobType())))
        && requireNonNullElse(table.bytes().timeTravel(), physical) * 4 < physical;
  }

  private static void propose(
      RuleContext context, RecurringWork work, StoredTable table, Aggregation aggregation) {
    RuleInputs inputs = context.inputs();
    Pricing pricing = inputs.session().pricing();
    long size = requireNonNull(table.bytes().logical());
    long writes = inputs.writers(table.name()).stream().mapToLong(RecurringWork::monthlyRuns).sum();
    long refreshes =
        inputs.isStreamedInto(table.name()) ? MOST_REFRESHES : Math.min(MOST_REFRESHES, writes);
    long viewBytes = Math.max(MINIMUM_BYTES, (long) (work.bytesPerRun() * VIEW_SHARE));
    // An incremental refresh reads the new rows and the view.
    long newBytes =
        refreshes == 0
            ? 0
            : size
                * RunRate.MONTH
                / Math.max(RunRate.MONTH, ChronoUnit.DAYS.between(table.since(), table.day()));
    BigDecimal refreshing = pricing.onDemand(table.location(), refreshes * viewBytes + newBytes);
    BigDecimal reading = pricing.onDemand(table.location(), work.runs(SERVED) * viewBytes);
    if (refreshing == null || reading == null) {
      context.couldNotCheck(work.name(), "its table's location has no price");
      return;
    }
    BigDecimal now = work.monthly(SERVED);
    BigDecimal after = work.runRate().monthly(reading);
    // Not a suffix: a wildcard that matches a view fails.
    String view =
        Identifiers.quote(
            table.dataset() + ".summary_" + table.shortName() + "_" + work.key().substring(0, 6));
    context.found(
        FindingBuilder.about(work, "Serve " + work.name() + " from a materialized view")
            .because(
                "It aggregates "
                    + SharedPhrases.brief(table.name())
                    + " ("
                    + Formats.bytes(size)
                    + "), which is only added to, and cost "
                    + context.spent(work, SERVED)
                    + ".")
            .atStake(now)
            .saves(SavingClaim.on(work, now.subtract(after)))
            .saves(SavingClaim.added(refreshing))
            .sum(
                context.money(now)
                    + " now − "
                    + context.money(after)
                    + " reading the view − "
                    + context.money(refreshing)
                    + " for "
                    + Formats.count(refreshes)
                    + " refreshes = "
                    + context.money(now.subtract(after).subtract(refreshing)))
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
                "CREATE MATERIALIZED VIEW "
                    + view
                    + " AS\n"
                    + definition(aggregation, table)
                    + ";"
                    + (DataLossRisks.mayExpireBeside(inputs, table)
                        ? "\n-- Or it would take any default expiration of its dataset.\nALTER MATERIALIZED VIEW "
                            + view
                            + " SET OPTIONS (expiration_timestamp = NULL);"
                        : ""))
            .risk(
                "An UPDATE, DELETE or MERGE on the table makes the next refresh read it all again. Standard edition cannot create materialized views. Dropping the view undoes it."));
  }

  /**
   * As the query spelt it, the table's name would resolve in whichever project runs the statement.
   */
  private static String definition(Aggregation aggregation, StoredTable table) {
    return aggregation
        .definition()
        .replace(
            "\nFROM " + Identifiers.quote(aggregation.table()),
            "\nFROM " + Identifiers.quote(table.name()));
  }
}
