package dev.querytab.ingest.collect;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Range;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.LayoutRows;
import dev.querytab.ingest.rows.PartitionRows;
import dev.querytab.ingest.rows.StageRows;
import dev.querytab.ingest.rows.StreamingRows;
import dev.querytab.ingest.rows.TableOptionRows;
import dev.querytab.model.catalog.JobStages;
import dev.querytab.model.catalog.PartitionMonth;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.catalog.TableOptions;
import dev.querytab.model.facts.Job;
import dev.querytab.pricing.Pricing;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.catalog.CatalogReader;
import dev.querytab.store.catalog.CatalogWriter;
import dev.querytab.store.catalog.StreamingRange;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads what savings rules need to know of one source's tables and jobs. */
record CatalogCollection(Store store, ViewReader reader, CollectionSource source, Instant now) {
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
                    .createQuery(Sql.file("ingest/collect/largest-projects"))
                    .bind("location", source.location())
                    .bind("projects", MAX_PROJECTS)
                    .mapTo(String.class)
                    .list());
  }

  void layouts(String project) {
    Map<String, TableLayout> layouts = read(project, SourceView.COLUMNS, LayoutRows::new).byName();
    CatalogWriter.write(store, writer -> writer.layouts(whole(project), layouts));
  }

  void options(String project) {
    Map<String, TableOptions> options =
        read(project, SourceView.TABLE_OPTIONS, TableOptionRows::new).byName();
    CatalogWriter.write(store, writer -> writer.options(whole(project), options));
  }

  List<Table> largestPartitioned(List<String> projects) {
    return store.read(
        handle ->
            handle
                .createQuery(Sql.file("ingest/collect/partitioned-tables"))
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
            ViewReader.Outcome<PartitionRows> read =
                reader.readInto(
                    source.forProject(project).partitions(table.dataset(), table.name()),
                    () -> new PartitionRows(project));
            if (read.unreadable().isEmpty()) {
              months.putAll(read.rows().byName());
            }
          });
    } finally {
      CatalogWriter.write(store, writer -> writer.partitions(whole(project), months));
    }
  }

  /** Reads those of the last month's UTC days that have not been read to their end. */
  void streaming(String project, SourceView view, StreamedDay.Api api) {
    Instant oldest = now.minus(CatalogReader.STREAMING_HISTORY).truncatedTo(ChronoUnit.DAYS);
    SettledTime settled = new SettledTime(store, source.forProject(project), view);
    forEach(
        settled.gaps(Range.closedOpen(oldest, now)),
        gap -> CappedRead.inHalves(gap, ChronoUnit.DAYS, days -> streaming(settled, api, days)));
  }

  /** A day with an unreadable row stays unknown. */
  private void streaming(SettledTime settled, StreamedDay.Api api, Range<Instant> days) {
    String project = settled.source().project();
    ViewReader.Outcome<StreamingRows> read =
        reader.readInto(
            settled.source().query(settled.view()).during("streamed", days),
            () -> new StreamingRows(project, source.location()));
    boolean whole = !read.rows().isCutShort();
    CatalogWriter.write(
        store,
        writer -> {
          writer.streamed(read.rows().days());
          if (whole) {
            for (Range<Instant> known : read.unreadable().intact(ChronoUnit.DAYS).asRanges()) {
              writer.streamingRead(
                  new StreamingRange(
                      project,
                      source.location(),
                      api,
                      known.lowerEndpoint(),
                      known.upperEndpoint()));
            }
          }
        });
    if (whole) {
      settled.add(days, now.minus(LATE_MARGIN).truncatedTo(ChronoUnit.DAYS));
    }
  }

  /** Of the jobs that have ended since the last success, since each day of the view is billed. */
  void plans(@Nullable Instant lastSuccess) {
    Instant oldest = now.minus(PLAN_HISTORY);
    List<Map.Entry<String, Instant>> jobs =
        store.read(
            handle ->
                handle
                    .createQuery(Sql.file("ingest/collect/jobs-to-plan"))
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
    ViewQuery query =
        source
            .query(SourceView.JOB_STAGES)
            .with("job_ids", jobs.stream().map(Map.Entry::getKey).toList());
    CappedRead.inHalves(
        // The extra second allows for an import that dropped fractions.
        Range.closedOpen(Collections.min(created), Collections.max(created).plusSeconds(1)),
        ChronoUnit.HOURS,
        window -> {
          List<JobStages> plans =
              reader.parseAll(
                  query.during("created", window), row -> StageRows.read(row, null, now));
          CatalogWriter.write(store, writer -> writer.plans(plans));
        });
  }

  /** One failing stops no other, unless BigQuery is out of reach. */
  static <T> void forEach(List<T> parts, Consumer<T> step) {
    RuntimeException firstFailure = null;
    for (T part : parts) {
      try {
        step.accept(part);
      } catch (RuntimeException e) {
        firstFailure = requireNonNullElse(firstFailure, e);
        if (GoogleError.of(e).stopsTheRest()) {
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

  private <T extends Consumer<ExportRow>> T read(
      String project, SourceView view, Function<String, T> rows) {
    return reader
        .readInto(source.forProject(project).query(view), () -> rows.apply(project))
        .rows();
  }
}
