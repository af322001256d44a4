package dev.querytab.app.demo;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.catalog.Catalog;
import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.catalog.PartitionMonth;
import dev.querytab.model.catalog.PlanStage;
import dev.querytab.model.catalog.QueryPlan;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.model.catalog.StreamedDay.Api;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.catalog.TableOptions;
import dev.querytab.model.facts.Job;
import dev.querytab.pricing.Pricing;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The company's layouts, options, partitions, streaming and job stages. */
final class CompanyCatalog {
  private static final int STREAMED_DAYS = 60;
  private static final int BYTES_A_ROW = 1500;

  private CompanyCatalog() {}

  /** The query plans are those of {@code lastJobs}: the last job with each fault in its stages. */
  static Catalog of(Warehouse warehouse, Instant now, Map<Company.PlanFault, Job> lastJobs) {
    LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);
    List<QueryPlan> plans = new ArrayList<>();
    lastJobs.forEach(
        (fault, job) ->
            plans.add(
                new QueryPlan(job.id(), "", now, stages(fault, requireNonNull(job.slotMs())))));
    Catalog catalog =
        new Catalog(
            new HashMap<>(),
            new HashMap<>(),
            new HashMap<>(),
            new HashMap<>(),
            new ArrayList<>(),
            Set.copyOf(Warehouse.PROJECTS),
            plans);
    warehouse.tables.forEach(
        (name, table) -> {
          catalog.datasets().put(name.substring(0, name.lastIndexOf('.')), DatasetOptions.NONE);
          catalog.options().put(name, TableOptions.NONE);
          List<TableLayout.Column> columns =
              table.columns().stream()
                  .map(column -> new TableLayout.Column(column, Table.typeOf(column)))
                  .toList();
          if (!columns.isEmpty()) {
            // As in a collection, a series of shards has the layout of one.
            String shard =
                table.shards() > 0
                    ? today.minusDays(1).format(DateTimeFormatter.BASIC_ISO_DATE)
                    : "";
            TableLayout layout =
                new TableLayout(
                    columns, table.partition(), table.cluster(), TableLayout.PolicyTags.NONE);
            catalog.layouts().put(name + shard, layout);
          }
          if (table.partition() != null) {
            catalog.partitions().put(name, partitions(table, today));
          }
          long bytes = (long) (table.streamedGib() * Pricing.GIB);
          if (bytes > 0) {
            catalog.streamed().addAll(streamed(name, bytes, today));
          }
        });
    return catalog;
  }

  private static List<StreamedDay> streamed(String table, long bytesADay, LocalDate today) {
    long rows = bytesADay / BYTES_A_ROW;
    return today
        .minusDays(STREAMED_DAYS)
        .datesUntil(today)
        .map(day -> new StreamedDay(table, Demo.LOCATION, day, Api.INSERT_ALL, rows, bytesADay))
        .toList();
  }

  private static List<PartitionMonth> partitions(Table table, LocalDate today) {
    int months = Table.AGE_DAYS / 30;
    long bytes = (long) (table.gibOn(0) * Pricing.GIB / months);
    return IntStream.range(0, months)
        .mapToObj(
            index -> {
              YearMonth month = YearMonth.from(today).minusMonths(months - 1L - index);
              boolean longTerm = index < table.longTerm() * months;
              return new PartitionMonth(
                  month, month.lengthOfMonth(), longTerm ? 0 : bytes, longTerm ? bytes : 0);
            })
        .toList();
  }

  private static List<PlanStage> stages(Company.PlanFault fault, long slotMs) {
    long rows = 40_000_000;
    long shuffled = 9 * Pricing.GIB;
    return List.of(
        new PlanStage("S00: Input", slotMs / 4, rows, rows, shuffled, 0L, 900L, 1500L),
        new PlanStage(
            "S02: Join+",
            slotMs - slotMs / 4,
            rows,
            fault == Company.PlanFault.EXPLODING_JOIN ? 31 * rows : rows,
            shuffled,
            fault == Company.PlanFault.SPILL ? shuffled / 2 : 0,
            2100L,
            fault == Company.PlanFault.SKEW ? 58_000L : 3400L));
  }
}
