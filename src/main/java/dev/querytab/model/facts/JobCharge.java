package dev.querytab.model.facts;

import java.time.LocalDate;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that the detailed billing export charges one job for on one Pacific day: usage.amount,
 * summed over its regular rows of the Analysis SKU whose usage.unit is bytes.
 *
 * @param project project.id
 * @param location as {@link Location#find} spells it; null if the export names none
 */
public record JobCharge(
    String project, @Nullable String location, String jobId, LocalDate day, long bytes) {
  private static final Pattern JOB = Pattern.compile("(?:.*/jobs/)?([A-Za-z0-9_-]+)");

  /**
   * The job id in resource.name and resource.global_name. Google does not document their form, so
   * only a bare id or a path that ends in /jobs/ID counts, and the two must not disagree.
   */
  public static Optional<String> jobId(@Nullable String name, @Nullable String globalName) {
    if (globalName != null && globalName.contains("/") && !globalName.contains("/jobs/")) {
      return Optional.empty();
    }
    Set<String> ids =
        Stream.of(name, globalName)
            .filter(Objects::nonNull)
            .map(JOB::matcher)
            .filter(Matcher::matches)
            .map(match -> match.group(1))
            .collect(Collectors.toSet());
    return ids.size() == 1 ? ids.stream().findFirst() : Optional.empty();
  }
}
