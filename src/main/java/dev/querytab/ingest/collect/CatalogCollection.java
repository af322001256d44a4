package dev.querytab.ingest.collect;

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
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads what savings rules need to know of one source's tables and jobs. */
record CatalogCollection(Store store, ViewReader reader, CollectionSource source, Instant now) {
  private static final int MAX_PROJECTS = 25;
  private static final int MAX_PARTITIONED_TABLES = 30;
  private static final Duration PLAN_HISTORY = Duration.ofDays(7);

  /** How long a row may take to show in a view. */
  private static final Duration LATE_MARGIN = Duration.ofHours(2);

  record Table(String project, String dataset, String tableName) {}

  record JobToPlan(String jobId, Instant createdAt) {}

  /** The catalog views exist only by project, so of an organization the largest are read. */
  List<String> projects() {
    return source.organization() == null
        ? List.of(source.project())
        : StoredFactsDao.read(store, dao -> dao.largestProjects(source.location(), MAX_PROJECTS));
  }

  void layouts(String project) {
    Map<String, TableLayout> layouts = read(project, SourceView.COLUMNS, LayoutRows::new).byName();
    CatalogWriter.write(store, writer -> writer.layouts(wholeProject(project), layouts));
  }

  void options(String project) {
    Map<String, TableOptions> options =
        read(project, SourceView.TABLE_OPTIONS, TableOptionRows::new).byName();
    CatalogWriter.write(store, writer -> writer.options(wholeProject(project), options));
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
                .mapTo(Table.class)
                .list());
  }

  /** A table that cannot be read becomes unknown, and the others are stored. */
  void partitions(String project, List<Table> tables) {
    Map<String, List<PartitionMonth>> months = new HashMap<>();
    try {
      ForEach.inTurn(
          tables.stream().filter(table -> table.project().equals(project)).toList(),
          table -> {
            ViewReader.Outcome<PartitionRows> read =
                reader.readInto(
                    source.forProject(project).partitions(table.dataset(), table.tableName()),
                    () -> new PartitionRows(project));
            if (read.unreadable().isEmpty()) {
              months.putAll(read.rows().byName());
            }
          });
    } finally {
      CatalogWriter.write(store, writer -> writer.partitions(wholeProject(project), months));
    }
  }

  /** Reads the UTC days of the last month that have not been read to their end. */
  void streaming(String project, SourceView view) {
    Instant oldest = now.minus(CatalogReader.STREAMING_HISTORY).truncatedTo(ChronoUnit.DAYS);
    SettledTime settled = new SettledTime(store, source.forProject(project), view);
    CappedRead.eachInHalves(
        settled.gaps(Range.closedOpen(oldest, now)),
        ChronoUnit.DAYS,
        days -> streaming(settled, days));
  }

  /** A day with an unreadable row stays unknown, as do all if the query reached its LIMIT. */
  private void streaming(SettledTime settled, Range<Instant> days) {
    String project = settled.source().project();
    String location = source.location();
    StreamedDay.Api api =
        settled.view() == SourceView.STREAMING_TIMELINE
            ? StreamedDay.Api.INSERT_ALL
            : StreamedDay.Api.STORAGE_WRITE;
    ViewQuery query = settled.source().query(settled.view()).during("streamed", days);
    ViewReader.Outcome<StreamingRows> read =
        reader.readInto(query, () -> new StreamingRows(project, location));
    boolean whole = !read.rows().isCutShort();
    Set<Range<Instant>> known =
        whole ? read.unreadable().intact(ChronoUnit.DAYS).asRanges() : Set.of();
    CatalogWriter.write(
        store,
        writer -> {
          writer.streamed(read.rows().days());
          for (Range<Instant> range : known) {
            writer.streamingRead(
                new StreamingRange(
                    project, location, api, range.lowerEndpoint(), range.upperEndpoint()));
          }
        });
    if (whole) {
      settled.add(days, now.minus(LATE_MARGIN).truncatedTo(ChronoUnit.DAYS));
    }
  }

  /** Only for jobs that ended since the last success, because each day of the view is billed. */
  void plans(@Nullable Instant lastSuccess) {
    Instant oldest = now.minus(PLAN_HISTORY);
    Instant endedFrom = lastSuccess == null ? oldest : lastSuccess.minus(LATE_MARGIN);
    List<JobToPlan> jobs =
        store.read(
            handle ->
                handle
                    .createQuery(Sql.file("ingest/collect/jobs-to-plan"))
                    .bind("location", source.location())
                    .bind("project", source.onlyProject())
                    .bind("ownLabel", Job.OWN_LABEL)
                    .bind("createdFrom", oldest)
                    .bind("endedFrom", endedFrom)
                    .bind("perFingerprint", JobStages.MAX_PER_FINGERPRINT)
                    .bind("jobs", JobStages.MAX_AT_ONCE)
                    .mapTo(JobToPlan.class)
                    .list());
    if (jobs.isEmpty()) {
      return;
    }
    List<Instant> created = jobs.stream().map(JobToPlan::createdAt).toList();
    ViewQuery query =
        source
            .query(SourceView.JOB_STAGES)
            .with("job_ids", jobs.stream().map(JobToPlan::jobId).toList());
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

  private CatalogWriter.Origin wholeProject(String project) {
    return new CatalogWriter.Origin(now, source.location(), project);
  }

  private <T extends Consumer<ExportRow>> T read(
      String project, SourceView view, Function<String, T> rows) {
    return reader
        .readInto(source.forProject(project).query(view), () -> rows.apply(project))
        .rows();
  }
}
