package dev.querytab.model.tools;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.querytab.model.facts.Job;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The tool behind a job.
 *
 * @param origin the model, dashboard or DAG, after the tool's name: "dbt: model.shop.orders"
 * @param scheduler what ran the tool, as Airflow runs dbt
 */
public record ToolUse(String tool, @Nullable String origin, @Nullable String scheduler) {
  private static final int MAX_ORIGIN_LENGTH = 200;

  /** The first signature that matches names the tool. */
  public static @Nullable ToolUse find(
      List<ToolSignature> signatures, Job job, List<String> comments) {
    Map<String, String> labels = job.labels() == null ? Map.of() : job.labels();
    String text = String.join("\n", comments);
    ToolSignature tool = null;
    for (ToolSignature signature : signatures) {
      if ((tool == null || signature.runsOthers()) && signature.matches(job, labels, text)) {
        if (tool != null) {
          return new ToolUse(
              tool.tool(),
              origin(tool, job, labels, text),
              requireNonNullElse(origin(signature, job, labels, text), signature.tool()));
        }
        tool = signature;
      }
    }
    return tool == null ? null : new ToolUse(tool.tool(), origin(tool, job, labels, text), null);
  }

  /** The tool that a query's comments show, for when the rest of the job is not at hand. */
  public static @Nullable ToolUse inComments(
      List<ToolSignature> signatures, List<String> comments) {
    String text = String.join("\n", comments);
    return signatures.stream()
        .filter(signature -> signature.comments().stream().anyMatch(text::contains))
        .findFirst()
        .map(tool -> new ToolUse(tool.tool(), origin(tool, tool.origin().inComments(text)), null))
        .orElse(null);
  }

  private static @Nullable String origin(
      ToolSignature signature, Job job, Map<String, String> labels, String comments) {
    return origin(signature, signature.origin().find(job, labels, comments));
  }

  private static @Nullable String origin(ToolSignature signature, @Nullable String name) {
    return name == null
        ? null
        : signature.tool() + ": " + Ascii.truncate(name, MAX_ORIGIN_LENGTH, "...");
  }
}
