package dev.querytab.tools;

import dev.querytab.ledger.Job;
import dev.querytab.ledger.LabelMatch;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The marks of one tool. Any one mark is enough.
 *
 * @param accounts endings of the account's address
 * @param comments text that a SQL comment contains
 * @param destinations text in the name of the table written
 * @param originLabels labels whose value names the model, dashboard or DAG; the first present wins
 * @param originComment finds that name in a comment, as its first group
 * @param runsOthers whether it is a scheduler, which may run another tool's work
 */
public record ToolSignature(
    String tool,
    List<LabelMatch> labels,
    List<String> jobIdPrefixes,
    List<String> comments,
    List<String> accounts,
    List<String> destinations,
    List<String> originLabels,
    @Nullable Pattern originComment,
    boolean runsOthers) {

  boolean matches(Job job, Map<String, String> jobLabels, String jobComments) {
    for (LabelMatch label : labels) {
      if (label.matches(jobLabels)) {
        return true;
      }
    }
    for (String prefix : jobIdPrefixes) {
      if (job.id().startsWith(prefix)) {
        return true;
      }
    }
    for (String comment : comments) {
      if (jobComments.contains(comment)) {
        return true;
      }
    }
    for (String ending : accounts) {
      if (job.user() != null && job.user().endsWith(ending)) {
        return true;
      }
    }
    for (String part : destinations) {
      if (job.destination() != null && job.destination().contains(part)) {
        return true;
      }
    }
    return false;
  }

  @Nullable String origin(Map<String, String> jobLabels, String jobComments) {
    if (originComment != null) {
      Matcher matcher = originComment.matcher(jobComments);
      if (matcher.find()) {
        return matcher.group(1);
      }
    }
    for (String key : originLabels) {
      String value = jobLabels.get(key);
      if (value != null && !value.isEmpty()) {
        return value;
      }
    }
    return null;
  }
}
