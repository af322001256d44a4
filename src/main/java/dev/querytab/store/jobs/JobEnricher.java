package dev.querytab.store.jobs;

import dev.querytab.config.AttributionRules;
import dev.querytab.config.Settings;
import dev.querytab.googlesql.text.ErrorRedactor;
import dev.querytab.googlesql.text.Fingerprint;
import dev.querytab.googlesql.text.QueryFacts;
import dev.querytab.googlesql.text.QueryReader;
import dev.querytab.model.facts.Job;
import dev.querytab.model.facts.JobOrSum;
import dev.querytab.model.tools.ToolUse;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Derives what needs a job's literals or comments before they are masked, such as its fingerprint
 * and its tool. Thread-safe.
 */
public final class JobEnricher {
  private final QueryReader reader;
  private final boolean keepLiterals;
  private final AttributionRules attribution;

  public JobEnricher(Settings settings) {
    this.keepLiterals = settings.keepQueryText();
    this.reader = new QueryReader(keepLiterals);
    this.attribution = settings.attribution();
  }

  AttributionRules attribution() {
    return attribution;
  }

  EnrichedJob enrich(JobOrSum row) {
    Job job = row.job();
    QueryFacts text = job.query() == null ? null : reader.read(job.query(), mayBeMistyped(job));
    ToolUse tool =
        ToolUse.find(attribution.signatures(), job, text == null ? List.of() : text.comments());
    String message =
        job.errorMessage() == null || keepLiterals
            ? job.errorMessage()
            : ErrorRedactor.maskedMessage(job.errorMessage());
    // A sum is replaced together with its hour, so its id must match no stored row.
    String id = row.summedJobs() == null ? job.id() : "rollup_" + UUID.randomUUID();
    return new EnrichedJob(row, id, text, fingerprint(job, text), tool, message);
  }

  /** BigQuery may yet refuse a job that is queued, or the later statements of a running script. */
  private static boolean mayBeMistyped(Job job) {
    return job.done()
        ? ErrorRedactor.textRefused(job.errorReason(), job.errorMessage())
        : job.startedAt() == null || "SCRIPT".equals(job.statementType());
  }

  private static @Nullable Long fingerprint(Job job, @Nullable QueryFacts text) {
    if (text != null) {
      return text.fingerprint().value();
    }
    String googleHash = job.googleHash();
    return googleHash == null ? null : Fingerprint.ofGoogleHash(googleHash).value();
  }
}
