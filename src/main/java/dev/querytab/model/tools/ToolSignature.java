package dev.querytab.model.tools;

import dev.querytab.model.facts.Job;
import dev.querytab.model.filter.LabelMatch;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How to recognise the jobs of one tool, such as dbt or Looker. Any one match is enough.
 *
 * @param accounts endings of the account's address
 * @param comments text that a SQL comment contains
 * @param destinations text in the name of the table written
 * @param jobIdParts text anywhere in the job's id
 * @param runsOthers whether it is a scheduler, which may run another tool's work
 */
public record ToolSignature(
    String tool,
    List<LabelMatch> labels,
    List<String> jobIdPrefixes,
    List<String> jobIdParts,
    List<String> comments,
    List<String> accounts,
    List<String> destinations,
    OriginRule origin,
    boolean runsOthers) {

  public boolean hasMark() {
    return !Stream.of(labels, jobIdPrefixes, jobIdParts, comments, accounts, destinations)
        .allMatch(List::isEmpty);
  }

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
    for (String part : jobIdParts) {
      if (job.id().contains(part)) {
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
}
