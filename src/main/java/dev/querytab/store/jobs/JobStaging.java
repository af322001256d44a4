package dev.querytab.store.jobs;

import dev.querytab.googlesql.text.CacheBlocker;
import dev.querytab.googlesql.text.QueryFacts;
import dev.querytab.model.facts.Job;
import dev.querytab.model.tools.ToolUse;
import dev.querytab.pricing.ModelFamily;
import dev.querytab.store.Sql;
import dev.querytab.store.StoreException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.duckdb.DuckDBAppender;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Writes prepared jobs, with each new text and shape once, to the temporary tables of a batch. */
final class JobStaging implements AutoCloseable {
  /** Forgetting costs only a duplicate staged row, which the merge drops. */
  private static final int MAX_REMEMBERED = 400_000;

  /** From exact_hash to calls_service in jobs/stage.sql. */
  private static final int TEXT_COLUMNS = 8;

  private final DuckDBAppender jobs;
  private final DuckDBAppender texts;
  private final DuckDBAppender shapes;
  private final Set<Long> textsStaged = new HashSet<>();
  private final Set<Long> shapesStaged = new HashSet<>();
  private long sequence;

  JobStaging(Handle handle) {
    Sql.runScript(handle, "jobs/stage");
    try {
      jobs = Sql.appender(handle, "staged_jobs");
      texts = Sql.appender(handle, "staged_texts");
      shapes = Sql.appender(handle, "staged_shapes");
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  void append(List<JobEnricher.Entry> entries) {
    try {
      for (JobEnricher.Entry entry : entries) {
        appendJob(entry);
        if (entry.text() != null) {
          appendText(entry.text());
        }
      }
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  private void appendJob(JobEnricher.Entry entry) throws SQLException {
    Job job = entry.row().job();
    // A sum has no identity: it is replaced with its hour, and must match no other row.
    String id = entry.row().summedJobs() == null ? job.id() : "rollup_" + UUID.randomUUID();
    QueryFacts text = entry.text();
    ToolUse tool = entry.tool();
    jobs.beginRow()
        .append(sequence++)
        .append(job.project())
        .append(job.location())
        .append(id)
        .append(Job.idHash(id))
        .append(job.parentId())
        .append(job.done());
    jobs.append(micros(job.createdAt()))
        .append(micros(job.startedAt()))
        .append(micros(job.endedAt()));
    jobs.append(job.user())
        .append(job.jobType())
        .append(job.statementType())
        .append(job.cacheHit());
    jobs.append(job.bytesBilled()).append(job.bytesProcessed()).append(job.slotMs());
    jobs.append(job.reservation())
        .append(job.edition())
        .append(job.errorReason())
        .append(entry.errorMessage());
    jobs.append(job.labels())
        .append(job.tablesRead())
        .append(job.destination())
        .append(job.googleHash());
    jobs.append(entry.fingerprint() == null ? null : Long.valueOf(entry.fingerprint().value()));
    if (text == null) {
      for (int column = 0; column < TEXT_COLUMNS; column++) {
        jobs.appendNull();
      }
    } else {
      jobs.append(text.exactHash()).append(text.codeHash()).append(text.keptTextHash());
      Instant at = job.createdAt() != null ? job.createdAt() : job.endedAt();
      jobs.append(at == null ? null : text.inputs().reachDays(at))
          .append(text.inputs().parameterized())
          .append(text.hourHash());
      ModelFamily training = text.modelType() == null ? null : ModelFamily.of(text.modelType());
      jobs.append(training == null ? null : training.name()).append(text.callsRemoteService());
    }
    if (tool == null) {
      jobs.appendNull().appendNull().appendNull();
    } else {
      jobs.append(tool.tool()).append(tool.origin()).append(tool.scheduler());
    }
    jobs.append(entry.row().summedJobs()).append(entry.row().hasChildren()).endRow();
  }

  private void appendText(QueryFacts text) throws SQLException {

    if (isNew(textsStaged, text.keptTextHash())) {
      texts
          .beginRow()
          .append(text.keptTextHash())
          .append(text.fingerprint().value())
          .append(text.keptText().get())
          .endRow();
    }
    if (isNew(shapesStaged, text.fingerprint().value() ^ (text.namesMasked() ? 1 : 0))) {
      CacheBlocker blocker = text.cacheBlocker();
      shapes
          .beginRow()
          .append(text.fingerprint().value())
          .append(text.name())
          .append(text.keptTextHash());
      shapes
          .append(blocker == null ? null : blocker.cause().name())
          .append(blocker == null ? null : blocker.culprit());
      shapes.append(text.namesMasked()).endRow();
    }
  }

  private static boolean isNew(Set<Long> staged, long id) {
    if (staged.size() > MAX_REMEMBERED) {
      staged.clear();
    }
    return staged.add(id);
  }

  static @Nullable Long micros(@Nullable Instant instant) {
    return instant == null ? null : Sql.micros(instant);
  }

  /** Flushes first, because closing an appender swallows a failure to write its last rows. */
  @Override
  public void close() {
    try {
      for (DuckDBAppender appender : List.of(jobs, texts, shapes)) {
        if (!appender.isClosed()) {
          appender.flush();
          appender.close();
        }
      }
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  private static StoreException failed(SQLException e) {
    return new StoreException("Cannot stage jobs: " + e.getMessage(), e);
  }
}
