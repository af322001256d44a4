package dev.querytab.rows;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.querytab.catalog.JobStages;
import dev.querytab.catalog.Stage;
import dev.querytab.ledger.InputException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads job_stages, or a REST job's queryPlan. The steps hold the query's literals, and are left.
 */
public final class StageRows {
  private StageRows() {}

  /** The project is for a row that names none. A job without a plan has no stages. */
  public static JobStages read(Row row, @Nullable String project, Instant endedBy) {
    JsonNode plan = row.nested(Column.JOB_STAGES);
    if (!plan.isMissingNode() && !plan.isArray()) {
      throw row.invalid(
          Column.JOB_STAGES,
          "is not a list of stages; export it with TO_JSON_STRING(job_stages), or leave it out");
    }
    List<Stage> stages = new ArrayList<>();
    for (JsonNode stage : plan) {
      try {
        stages.add(stage(stage, stages.size()));
      } catch (InputException e) {
        throw row.invalid(
            Column.JOB_STAGES, "stage " + (stages.size() + 1) + ", " + e.getMessage());
      }
    }
    return new JobStages(
        Optional.ofNullable(row.lowerCase(Column.PROJECT_ID)).orElse(project),
        row.required(Column.JOB_ID),
        endedBy,
        stages);
  }

  private static Stage stage(JsonNode stage, int position) {
    if (!stage.isObject()) {
      throw new InputException("is not a record");
    }
    Map<String, JsonNode> fields = new HashMap<>();
    stage
        .properties()
        .forEach(field -> fields.put(Column.letters(field.getKey()), field.getValue()));
    return new Stage(
        requireNonNullElse(Row.fieldText(stage, "name"), "Stage " + (position + 1)),
        count(fields, "slot_ms"),
        count(fields, "records_read"),
        count(fields, "records_written"),
        count(fields, "shuffle_output_bytes"),
        count(fields, "shuffle_output_bytes_spilled"),
        count(fields, "compute_ms_avg"),
        count(fields, "compute_ms_max"));
  }

  private static @Nullable Long count(Map<String, JsonNode> fields, String name) {
    JsonNode value = fields.getOrDefault(Column.letters(name), NullNode.getInstance());
    try {
      return Row.isNull(value) ? null : Counts.parse(Row.plainText(value).strip());
    } catch (InputException e) {
      throw new InputException(name + ": " + e.getMessage(), e);
    }
  }
}
