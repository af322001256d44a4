package dev.querytab.store.jobs;

import dev.querytab.googlesql.text.CacheBlocker;
import dev.querytab.googlesql.text.QueryFacts;
import dev.querytab.store.Sql;
import dev.querytab.store.StagingTable;
import dev.querytab.store.texts.TextStaging;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import org.duckdb.DuckDBAppender;
import org.jdbi.v3.core.Handle;

/** Writes a batch's jobs to its temporary tables, with each query text and query shape once. */
final class JobStaging implements AutoCloseable {
  /** Forgetting a text or shape costs only a duplicate staged row, which the merge drops. */
  private static final int MAX_REMEMBERED = 400_000;

  private final StagingTable jobs;
  private final TextStaging texts;
  private final StagingTable shapes;
  private final Set<Long> textsStaged = new HashSet<>();
  private final Set<Long> shapesStaged = new HashSet<>();
  private long sequence;

  JobStaging(Handle handle) {
    Sql.run(handle, "jobs/stage", JobColumn.stagingLists());
    jobs = new StagingTable(handle, "staged_jobs", "stage jobs");
    texts = new TextStaging(handle);
    shapes = new StagingTable(handle, "staged_shapes", "stage jobs");
  }

  void add(EnrichedJob job) {
    jobs.add(job, this::appendJob);
    QueryFacts text = job.text();
    if (text != null && isNew(textsStaged, text.keptTextHash())) {
      texts.add(text.keptTextHash(), text.fingerprint().value(), text.keptText().get());
    }
    if (text != null
        && isNew(shapesStaged, text.fingerprint().value() ^ (text.namesMasked() ? 1 : 0))) {
      shapes.add(text, JobStaging::appendShape);
    }
  }

  private void appendJob(DuckDBAppender row, EnrichedJob job) throws SQLException {
    row.append(sequence++);
    for (JobColumn column : JobColumn.ALL) {
      column.cell().append(row, job);
    }
  }

  private static void appendShape(DuckDBAppender row, QueryFacts text) throws SQLException {
    CacheBlocker blocker = text.cacheBlocker();
    row.append(text.fingerprint().value())
        .append(text.name())
        .append(text.keptTextHash())
        .append(blocker == null ? null : blocker.cause().name())
        .append(blocker == null ? null : blocker.culprit())
        .append(text.namesMasked());
  }

  private static boolean isNew(Set<Long> staged, long id) {
    if (staged.size() > MAX_REMEMBERED) {
      staged.clear();
    }
    return staged.add(id);
  }

  @Override
  public void close() {
    jobs.close();
    texts.close();
    shapes.close();
  }
}
