package dev.querytab.store;

import dev.querytab.config.Attribution;
import dev.querytab.config.Settings;
import dev.querytab.ledger.Job;
import dev.querytab.ledger.JobOrSum;
import dev.querytab.sql.Failures;
import dev.querytab.sql.Fingerprint;
import dev.querytab.sql.QueryFacts;
import dev.querytab.sql.QueryReader;
import dev.querytab.tools.ToolUse;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out, on the way in, whatever needs a job's literals or comments. Safe on many threads. */
public final class Intake {
  /** A job as it will be stored. */
  record Entry(
      JobOrSum row,
      @Nullable QueryFacts text,
      @Nullable Fingerprint fingerprint,
      @Nullable ToolUse tool,
      @Nullable String errorMessage) {}

  private final QueryReader reader;
  private final boolean keepLiterals;
  private final Attribution attribution;

  public Intake(Settings settings) {
    this.keepLiterals = settings.keepQueryText();
    this.reader = new QueryReader(keepLiterals);
    this.attribution = settings.attribution();
  }

  Attribution attribution() {
    return attribution;
  }

  Entry prepare(JobOrSum row) {
    Job job = row.job();
    QueryFacts text = job.query() == null ? null : reader.read(job.query(), mayBeMistyped(job));
    ToolUse tool =
        ToolUse.find(attribution.signatures(), job, text == null ? List.of() : text.comments());
    String message =
        job.errorMessage() == null || keepLiterals
            ? job.errorMessage()
            : Failures.maskedMessage(job.errorMessage());
    return new Entry(row, text, fingerprint(job, text), tool, message);
  }

  /** BigQuery may yet refuse a job that is queued, or the later statements of a running script. */
  private static boolean mayBeMistyped(Job job) {
    return job.done()
        ? Failures.textRefused(job.errorReason(), job.errorMessage())
        : job.startedAt() == null || "SCRIPT".equals(job.statementType());
  }

  private static @Nullable Fingerprint fingerprint(Job job, @Nullable QueryFacts text) {
    if (text != null) {
      return text.fingerprint();
    }
    return job.googleHash() == null ? null : Fingerprint.ofGoogleHash(job.googleHash());
  }
}
