package dev.querytab.collect;

import com.google.cloud.bigquery.QueryParameterValue;
import com.google.common.collect.Range;
import dev.querytab.config.Settings;
import dev.querytab.ledger.Period;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What we ask BigQuery for the jobs created in a window: each one, or their hourly sums. */
record JobQuery(String sql, Map<String, QueryParameterValue> parameters) {
  /** Past so many values in one project and hour, a label is taken to be per run. */
  private static final int MAX_LABEL_VALUES = 100;

  static JobQuery of(Source source, Settings settings, Range<Instant> created) {
    Map<String, QueryParameterValue> parameters = new HashMap<>(Warehouse.window(created));
    if (!source.rollsUp(settings.collect())) {
      return new JobQuery(source.sql(View.JOBS), parameters);
    }
    parameters.put("whole_jobs", QueryParameterValue.int64(settings.collect().scale().wholeJobs()));
    parameters.put("label_values", QueryParameterValue.int64(MAX_LABEL_VALUES));
    parameters.put(
        "step_micros", QueryParameterValue.int64(step(settings.zone(), created).toMillis() * 1000));
    parameters.put(
        "kept_labels",
        QueryParameterValue.array(
            settings.keptLabels(List.of()).toArray(String[]::new), String.class));
    parameters.put("tool_job_ids", QueryParameterValue.string(toolJobIds(settings)));
    return new JobQuery(source.sql("job-sums"), parameters);
  }

  /** Where midnight does not fall on the hour, an hour's sum would belong to two days. */
  private static Duration step(ZoneId zone, Range<Instant> created) {
    return Stream.of(created.lowerEndpoint(), created.upperEndpoint())
            .allMatch(at -> zone.getRules().getOffset(at).getTotalSeconds() % 3600 == 0)
        ? Duration.ofHours(1)
        : Period.QUARTER;
  }

  private static String toolJobIds(Settings settings) {
    return settings.attribution().signatures().stream()
        .flatMap(signature -> signature.jobIdPrefixes().stream())
        .map(Pattern::quote)
        .collect(Collectors.joining("|", "^(?:", ")"));
  }
}
