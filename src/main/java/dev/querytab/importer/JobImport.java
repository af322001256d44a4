package dev.querytab.importer;

import com.google.common.collect.Range;
import dev.querytab.catalog.JobStages;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.InputException;
import dev.querytab.ledger.Job;
import dev.querytab.ledger.Location;
import dev.querytab.rows.Column;
import dev.querytab.rows.JobRows;
import dev.querytab.rows.RestJobs;
import dev.querytab.rows.Row;
import dev.querytab.store.BatchContext;
import dev.querytab.store.CatalogWriter;
import dev.querytab.store.Intake;
import dev.querytab.store.JobBatch;
import dev.querytab.store.Store;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One file of jobs: rows of a JOBS view, or REST Job resources. */
final class JobImport {
  /** bq prints this many rows unless told otherwise, and does not say that there were more. */
  private static final int BQ_DEFAULT_ROWS = 100;

  private final String name;
  private final ImportOptions options;

  // A JSON file leaves NULL keys out, so only its last row settles which columns it has.
  private final Set<Column> columns = EnumSet.noneOf(Column.class);
  private final Set<String> locations = new HashSet<>();
  private final Set<String> reservations = new HashSet<>();
  private final Set<Range<Instant>> declaredSpans = new HashSet<>();
  private final CostliestPlans costliest;
  private long rows;
  private boolean rest;
  private boolean morePages;
  private boolean lacksLocation;
  private boolean lacksProject;
  private boolean hasScriptStatements;

  JobImport(String name, ImportOptions options) {
    this.name = name;
    this.options = options;
    this.costliest = new CostliestPlans(options.project());
  }

  ImportReport run(ExportFile.Chunk first, ExportFile file, Store store, Intake intake) {
    try (JobBatch batch = new JobBatch(store, intake)) {
      for (ExportFile.Chunk chunk = first; chunk != null; chunk = file.next()) {
        ExportFile.Chunk current = chunk;
        batch.add(() -> read(current));
      }
      batch.drain();
      ImportReport report = commit(batch);
      List<JobStages> plans = costliest.plans();
      if (!plans.isEmpty()) {
        CatalogWriter.write(store, writer -> writer.plans(plans));
      }
      return report;
    }
  }

  private List<Job> read(ExportFile.Chunk chunk) {
    List<Job> jobs = new ArrayList<>();
    chunk.forEach(
        source -> {
          if (!RestJobs.isResourceOrList(source)) {
            jobs.add(read(source));
            return;
          }
          noteResource(source);
          List<Row> listed = RestJobs.rows(source);
          for (int index = 0; index < listed.size(); index++) {
            try {
              jobs.add(read(listed.get(index)));
            } catch (InputException e) {
              throw source.has(Column.JOBS)
                  ? new InputException("job " + (index + 1) + ", " + e.getMessage(), e)
                  : e;
            }
          }
        });
    return jobs;
  }

  private Job read(Row row) {
    Job job = JobRows.read(row);
    costliest.offer(job, row);
    note(row.columns(), job, row.time(Column.EXPORTED_FROM), row.time(Column.EXPORTED_AT));
    return job;
  }

  private synchronized void noteResource(Row source) {
    rest = true;
    morePages = source.text(Column.NEXT_PAGE_TOKEN) != null;
  }

  private synchronized void note(
      Set<Column> present, Job job, @Nullable Instant from, @Nullable Instant until) {
    rows++;
    columns.addAll(present);
    lacksProject |= job.project() == null;
    lacksLocation |= job.location() == null;
    hasScriptStatements |= job.id().startsWith("script_job_");
    if (job.location() != null) {
      locations.add(job.location());
    }
    if (job.reservation() != null) {
      reservations.add(job.reservation());
    }
    if (from != null && until != null && from.isBefore(until) && declaredSpans.size() < 2) {
      declaredSpans.add(Range.closedOpen(from, until));
    }
  }

  private synchronized ImportReport commit(JobBatch batch) {
    refuseIfUnpriceable();
    List<String> notes = new ArrayList<>();
    Set<String> implied = new HashSet<>(locations);
    reservations.forEach(reservation -> JobRows.locationOf(reservation).ifPresent(implied::add));
    String location =
        options.location() != null
            ? options.location()
            : implied.size() == 1 ? implied.iterator().next() : Location.DEFAULT;
    boolean assumed = options.location() == null;
    if (lacksLocation && assumed) {
      notes.add(
          "No location: assumed "
              + Location.display(location)
              + ", and used its prices. If that is wrong, import again with --location.");
    }
    if (lacksProject && options.project() == null) {
      notes.add(
          "No project_id: the jobs are under an unknown project. To name it, import again with --project.");
    }
    notes.addAll(MissingColumns.ofJobs(columns, rest));
    boolean maybeCut = rows == BQ_DEFAULT_ROWS && !rest;
    if (maybeCut) {
      notes.add(
          "Exactly 100 rows: bq stops there unless given --max_rows, so jobs may be missing.");
    }
    if (morePages) {
      notes.add("The reply has a nextPageToken, so it is one page of a longer list.");
    }
    BatchContext context =
        new BatchContext(
            options.project(),
            location,
            assumed
                ? BatchContext.LocationSource.ASSUMED
                : BatchContext.LocationSource.GIVEN_BY_USER,
            !rest && columns.contains(Column.LABELS),
            rest || columns.contains(Column.PARENT_JOB_ID),
            rest || columns.contains(Column.RESERVATION_ID));
    JobBatch.Outcome outcome;
    if (declaredSpans.size() == 1 && !maybeCut) {
      Range<Instant> span = declaredSpans.iterator().next();
      outcome = batch.commit(context, span.lowerEndpoint(), span.upperEndpoint());
    } else {
      outcome = batch.commit(context);
    }
    if (outcome.doubtful() > 0) {
      notes.add(
          "Left out "
              + Formats.count(outcome.doubtful(), "job")
              + " without a project or location, since collected sums of the same account and hour may hold them. If they ran elsewhere, import again with --project and --location.");
    }
    return new ImportReport(name, "jobs", outcome.jobs(), outcome.added(), notes);
  }

  private void refuseIfUnpriceable() {
    if (rows == 0) {
      throw new InputException(name + ": holds no jobs");
    }
    if (rest) {
      return;
    }
    boolean bySlots = columns.contains(Column.TOTAL_SLOT_MS) && !reservations.isEmpty();
    // A JSON export of loads or of hidden costs alone has no such key, but has the job's type.
    boolean nullsLeftOut =
        columns.contains(Column.JOB_TYPE)
            && columns.contains(Column.STATE)
            && !columns.contains(Column.TOTAL_BYTES_PROCESSED)
            && columns.contains(Column.TOTAL_SLOT_MS);
    if (!columns.contains(Column.TOTAL_BYTES_BILLED) && !bySlots && !nullsLeftOut) {
      throw new InputException(
          name
              + ": column total_bytes_billed is missing, so the jobs cannot be priced"
              + (columns.contains(Column.TOTAL_BYTES_PROCESSED)
                  ? " (total_bytes_processed leaves out the 10 MiB minimum and counts free work)"
                  : "")
              + ". queries/bigquery/export-jobs.sql exports all that is needed");
    }
    if (hasScriptStatements
        && !columns.contains(Column.STATEMENT_TYPE)
        && !columns.contains(Column.PARENT_JOB_ID)) {
      throw new InputException(
          name
              + ": columns statement_type and parent_job_id are both missing. The file has scripts, and without one of them a script and its statements would both be counted");
    }
  }
}
