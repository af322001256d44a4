package dev.querytab.ingest.rows;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.querytab.model.catalog.JobStages;
import dev.querytab.model.catalog.PlanStage;
import dev.querytab.model.input.InputException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads job_stages, or a REST job's queryPlan. Steps are skipped: they hold literals. */
public final class StageRows {
  private StageRows() {}

  /** The project is for a row that names none. A job without a plan has no stages. */
  public static JobStages read(ExportRow row, @Nullable String project, Instant endedBy) {
    JsonNode plan = row.nested(ExportColumn.JOB_STAGES);
    if (!plan.isMissingNode() && !plan.isArray()) {
      throw row.invalid(
          ExportColumn.JOB_STAGES,
          "is not a list of stages; export it with TO_JSON_STRING(job_stages), or leave it out");
    }
    List<PlanStage> stages = new ArrayList<>();
    for (JsonNode stage : plan) {
      try {
        stages.add(stage(stage, stages.size()));
      } catch (InputException e) {
        throw row.invalid(
            ExportColumn.JOB_STAGES, "stage " + (stages.size() + 1) + ", " + e.getMessage());
      }
    }
    return new JobStages(
        Optional.ofNullable(row.lowerCase(ExportColumn.PROJECT_ID)).orElse(project),
        row.required(ExportColumn.JOB_ID),
        endedBy,
        stages);
  }

  private static PlanStage stage(JsonNode stage, int position) {
    if (!stage.isObject()) {
      throw new InputException("is not a record");
    }
    Map<String, JsonNode> fields = new HashMap<>();
    stage
        .properties()
        .forEach(field -> fields.put(ExportColumn.letters(field.getKey()), field.getValue()));
    return new PlanStage(
        requireNonNullElse(ExportRow.fieldText(stage, "name"), "Stage " + (position + 1)),
        count(fields, "slot_ms"),
        count(fields, "records_read"),
        count(fields, "records_written"),
        count(fields, "shuffle_output_bytes"),
        count(fields, "shuffle_output_bytes_spilled"),
        count(fields, "compute_ms_avg"),
        count(fields, "compute_ms_max"));
  }

  private static @Nullable Long count(Map<String, JsonNode> fields, String name) {
    JsonNode value = fields.getOrDefault(ExportColumn.letters(name), NullNode.getInstance());
    try {
      return ExportRow.isNull(value) ? null : CountParser.parse(ExportRow.plainText(value).strip());
    } catch (InputException e) {
      throw new InputException(name + ": " + e.getMessage(), e);
    }
  }
}
