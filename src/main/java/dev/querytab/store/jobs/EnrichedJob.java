package dev.querytab.store.jobs;

import dev.querytab.googlesql.text.QueryFacts;
import dev.querytab.model.facts.JobOrSum;
import dev.querytab.model.tools.ToolUse;
import dev.querytab.pricing.ModelFamily;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A job, or an hourly sum of jobs, with all that {@link JobEnricher} derived from it.
 *
 * @param id the job's own, or a random one for a sum
 * @param errorMessage masked, unless query text is kept
 */
record EnrichedJob(
    JobOrSum row,
    String id,
    @Nullable QueryFacts text,
    @Nullable Long fingerprint,
    @Nullable ToolUse tool,
    @Nullable String errorMessage) {
  private static final Pattern DBT_TARGET =
      Pattern.compile("target_name[\"']: ?[\"']([\\w-]{1,63})[\"']");

  /** How many days before the job its query's earliest date lies. */
  @Nullable Integer reachDays() {
    Instant ranAt = row.job().createdAt() != null ? row.job().createdAt() : row.job().endedAt();
    return text == null || ranAt == null ? null : text.literals().lookBackDays(ranAt);
  }

  /** The target that dbt's comment names, such as prod or ci. */
  @Nullable String dbtTarget() {
    if (text == null || tool == null || !tool.tool().equals("dbt")) {
      return null;
    }
    Matcher target = DBT_TARGET.matcher(String.join("\n", text.comments()));
    return target.find() ? target.group(1) : null;
  }

  /** The name of the {@link ModelFamily} that the query trains. */
  @Nullable String training() {
    ModelFamily family =
        text == null || text.modelType() == null ? null : ModelFamily.of(text.modelType());
    return family == null ? null : family.name();
  }
}
