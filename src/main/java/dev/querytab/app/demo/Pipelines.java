package dev.querytab.app.demo;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs Fivetran's syncs, and the work that company.yaml writes out: DAGs, scheduled queries, apps.
 */
final class Pipelines {
  private static final Company.Client FIVETRAN =
      new Company.Client(
          "g-plush-harvest@fivetran-production.iam.gserviceaccount.com",
          "acme-raw",
          "<<uuid>>",
          Map.of(),
          null,
          List.of());
  private static final String SYNC =
      """
      MERGE `%1$s` AS `existing`
      USING `acme-raw.fivetran_plush_harvest_staging.%2$s` AS `staging`
      ON `existing`.`%3$s` = `staging`.`%3$s`
      WHEN MATCHED THEN UPDATE SET %4$s, `_fivetran_synced` = `staging`.`_fivetran_synced`
      WHEN NOT MATCHED THEN INSERT ROW""";

  /** The share of a table that a sync's MERGE reads. */
  private static final double SYNCED_SHARE = 0.22;

  private static final DateTimeFormatter LOGICAL_DATE =
      DateTimeFormatter.ofPattern("uuuu_MM_dd'T'HH_mm_ss'_00_00'").withZone(ZoneOffset.UTC);

  private record Pipeline(Company.Client client, Company.Work work, List<Step> steps) {}

  private final Map<Run, Schedule> syncs = new LinkedHashMap<>();
  private final List<Pipeline> pipelines = new ArrayList<>();

  Pipelines(Company company) {
    for (Company.Dataset dataset : company.datasets()) {
      if (dataset.synced() != null) {
        for (Table table : dataset.tables()) {
          syncs.put(sync(dataset.name() + "." + table.name(), table), dataset.synced());
        }
      }
    }
    for (Company.Client client : company.clients()) {
      for (Company.Work work : client.work()) {
        Stream<Step> steps =
            work.loads() != null
                ? work.tasks().stream().map(task -> Step.load(work.loads() + "." + task))
                : work.sql().stream()
                    .map(sql -> Step.of(sql, work.gib()).with(work.reads(), work.writes()));
        pipelines.add(new Pipeline(client, work, steps.toList()));
      }
    }
  }

  private static Run sync(String name, Table table) {
    String updates =
        table.columns().stream()
            .skip(1)
            .map("`%1$s` = `staging`.`%1$s`"::formatted)
            .collect(Collectors.joining(", "));
    String sql = SYNC.formatted(name, table.name(), table.columns().get(0), updates);
    List<Step> steps = List.of(Step.of(sql, table.gib() * SYNCED_SHARE));
    return new Run(FIVETRAN, name, Map.of(), Map.of(), steps, Run.Outcome.DONE);
  }

  void sync(SimulatedDay day) {
    syncs.forEach((run, schedule) -> schedule.times(day).forEach(at -> day.run(run, at)));
  }

  void run(SimulatedDay day) {
    for (Pipeline pipeline : pipelines) {
      Company.Work work = pipeline.work();
      // A DAG of one task may have a script in it.
      int jobs = Math.max(1, work.tasks().size());
      List<List<Step>> tasks = Lists.partition(pipeline.steps(), pipeline.steps().size() / jobs);
      for (Instant due : work.when().times(day)) {
        Instant at = due;
        for (int index = 0; index < jobs; index++) {
          Map<String, String> values =
              Map.of(
                  "name", work.name(),
                  "task", Iterables.get(work.tasks(), index, ""),
                  "logical-date", LOGICAL_DATE.format(due),
                  "config", Placeholders.idOf(work.name()),
                  "invocation", Placeholders.idOf(work.name() + due));
          Run.Outcome outcome =
              day.random.nextDouble() < work.cancelled() ? Run.Outcome.CANCELLED : Run.Outcome.DONE;
          at =
              day.run(
                  new Run(
                      pipeline.client(),
                      work.name(),
                      work.labels(),
                      values,
                      tasks.get(index),
                      outcome),
                  at);
        }
      }
    }
  }
}
