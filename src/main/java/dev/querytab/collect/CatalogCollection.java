package dev.querytab.collect;

import static java.util.Objects.requireNonNullElse;

import com.google.cloud.bigquery.QueryParameterValue;
import com.google.common.collect.Range;
import dev.querytab.catalog.JobStages;
import dev.querytab.catalog.PartitionMonth;
import dev.querytab.catalog.StreamedDay;
import dev.querytab.catalog.TableLayout;
import dev.querytab.catalog.TableOptions;
import dev.querytab.ledger.Job;
import dev.querytab.price.Pricing;
import dev.querytab.rows.LayoutRows;
import dev.querytab.rows.PartitionRows;
import dev.querytab.rows.Row;
import dev.querytab.rows.StageRows;
import dev.querytab.rows.StreamingRows;
import dev.querytab.rows.TableOptionRows;
import dev.querytab.store.CatalogReader;
import dev.querytab.store.CatalogWriter;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.StreamingSpan;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what savings rules need to know of one source's tables and jobs. */
record CatalogCollection(
    Store store, Warehouse warehouse, Retries retries, Source source, Instant now) {
  private static final int MAX_PROJECTS = 25;
  private static final int MAX_PARTITIONED_TABLES = 30;
  private static final Duration PLAN_HISTORY = Duration.ofDays(7);

  /** For what was slow to show in a view. */
  private static final Duration LATE_MARGIN = Duration.ofHours(2);

  record Table(String project, String dataset, String name) {}

  /** These views are by project, so an organization's are read for those that store the most. */
  List<String> projects() {
    return source.organization() == null
        ? List.of(source.project())
        : store.read(
            handle ->
                handle
                    .createQuery(Sql.file("collect/largest-projects"))
                    .bind("location", source.location())
                    .bind("projects", MAX_PROJECTS)
                    .mapTo(String.class)
                    .list());
  }

  void layouts(String project) {
    Map<String, TableLayout> layouts =
        read(project, View.COLUMNS, Map.of(), LayoutRows::new).byName();
    CatalogWriter.write(store, writer -> writer.layouts(whole(project), layouts));
  }

  void options(String project) {
    Map<String, TableOptions> options =
        read(project, View.TABLE_OPTIONS, Map.of(), TableOptionRows::new).byName();
    CatalogWriter.write(store, writer -> writer.options(whole(project), options));
  }

  List<Table> largestPartitioned(List<String> projects) {
    return store.read(
        handle ->
            handle
                .createQuery(Sql.file("collect/partitioned-tables"))
                .bind("location", source.location())
                .bind("projects", String.join("\n", projects))
                .bind("minBytes", Pricing.GIB)
                .bind("tables", MAX_PARTITIONED_TABLES)
                .map(
                    (row, context) ->
                        new Table(
                            row.getString("project"),
                            row.getString("dataset"),
                            row.getString("table_name")))
                .list());
  }

  /** A table that cannot be read becomes unknown, and the others are stored. */
  void partitions(String project, List<Table> tables) {
    Map<String, List<PartitionMonth>> months = new HashMap<>();
    try {
      forEach(
          tables.stream().filter(table -> table.project().equals(project)).toList(),
          table -> {
            Source from = source.forProject(project);
            months.putAll(
                read(
                        from.partitionsSql(table.dataset()),
                        Map.of("table_name", QueryParameterValue.string(table.name())),
                        () -> new PartitionRows(project))
                    .byName());
          });
    } finally {
      CatalogWriter.write(store, writer -> writer.partitions(whole(project), months));
    }
  }

  /** Reads whole UTC days, from the first of the last month's that has not been read to its end. */
  void streaming(String project, View view, StreamedDay.Api api) {
    Instant oldest = now.minus(CatalogReader.STREAMING_HISTORY).truncatedTo(ChronoUnit.DAYS);
    Range<Instant> read =
        StreamingSpan.covered(
                store.read(handle -> StreamingSpan.of(handle, project)),
                project,
                source.location(),
                api)
            .rangeContaining(oldest);
    Instant from =
        read == null
            ? oldest
            : Collections.min(List.of(now, read.upperEndpoint()))
                .minus(LATE_MARGIN)
                .truncatedTo(ChronoUnit.DAYS);
    StreamingRows rows =
        read(
            project,
            view,
            Map.of("streamed_from", Warehouse.timestamp(from)),
            owner -> new StreamingRows(owner, source.location()));
    CatalogWriter.write(
        store,
        writer -> {
          writer.streamed(rows.days());
          if (!rows.isCutShort()) {
            writer.streamingRead(new StreamingSpan(project, source.location(), api, from, now));
          }
        });
  }

  /** Of the jobs that have ended since the last success, since each day of the view is billed. */
  void plans(@Nullable Instant lastSuccess) {
    Instant oldest = now.minus(PLAN_HISTORY);
    List<Map.Entry<String, Instant>> jobs =
        store.read(
            handle ->
                handle
                    .createQuery(Sql.file("collect/jobs-to-plan"))
                    .bind("location", source.location())
                    .bind("project", source.onlyProject())
                    .bind("ownLabel", Job.OWN_LABEL)
                    .bind("createdFrom", oldest)
                    .bind(
                        "endedFrom", lastSuccess == null ? oldest : lastSuccess.minus(LATE_MARGIN))
                    .bind("perFingerprint", JobStages.MAX_PER_FINGERPRINT)
                    .bind("jobs", JobStages.MAX_AT_ONCE)
                    .map(
                        (row, context) ->
                            Map.entry(
                                row.getString("job_id"), Sql.instant(row.getLong("created_us"))))
                    .list());
    if (jobs.isEmpty()) {
      return;
    }
    List<Instant> created = jobs.stream().map(Map.Entry::getValue).toList();
    Map<String, QueryParameterValue> parameters =
        Map.of(
            "job_ids",
                QueryParameterValue.array(
                    jobs.stream().map(Map.Entry::getKey).toArray(String[]::new), String.class),
            "created_from", Warehouse.timestamp(Collections.min(created)),
            // The extra second allows for an import that dropped fractions.
            "created_until", Warehouse.timestamp(Collections.max(created).plusSeconds(1)));
    List<JobStages> plans =
        retries.run(
            () -> {
              List<JobStages> found = new ArrayList<>();
              warehouse.read(
                  source,
                  source.sql(View.JOB_STAGES),
                  parameters,
                  rows -> rows.forEach(row -> found.add(StageRows.read(row, null, now))));
              return found;
            });
    CatalogWriter.write(store, writer -> writer.plans(plans));
  }

  /** One failing stops no other, unless BigQuery is out of reach. */
  static <T> void forEach(List<T> parts, Consumer<T> step) {
    RuntimeException firstFailure = null;
    for (T part : parts) {
      try {
        step.accept(part);
      } catch (RuntimeException e) {
        firstFailure = requireNonNullElse(firstFailure, e);
        if (Failure.of(e).stopsTheRest()) {
          break;
        }
      }
    }
    if (firstFailure != null) {
      throw firstFailure;
    }
  }

  private CatalogWriter.Origin whole(String project) {
    return new CatalogWriter.Origin(now, source.location(), project);
  }

  private <T extends Consumer<Row>> T read(
      String project,
      View view,
      Map<String, QueryParameterValue> parameters,
      Function<String, T> reader) {
    return read(source.forProject(project).sql(view), parameters, () -> reader.apply(project));
  }

  private <T extends Consumer<Row>> T read(
      String sql, Map<String, QueryParameterValue> parameters, Supplier<T> readers) {
    return warehouse.readInto(readers, retries, source, sql, parameters);
  }
}
