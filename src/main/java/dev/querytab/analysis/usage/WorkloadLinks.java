package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.tools.ToolLink;
import dev.querytab.model.workloads.WorkloadKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Fills the tools' link templates for some workloads. */
final class WorkloadLinks {
  /** An id, perhaps after a word such as "dashboard". A title in quotes is none. */
  private static final Pattern ID = Pattern.compile("(?:(\\S+) )?([^\\s\"]+)");

  private final ReadSession session;
  private final Map<String, Map<String, String>> jobValues = new HashMap<>();

  WorkloadLinks(ReadSession session, List<WorkloadKey> keys) {
    this.session = session;
    Set<String> placeholders = new LinkedHashSet<>();
    List<String> needingJobs = new ArrayList<>();
    for (WorkloadKey key : keys) {
      List<String> needed = link(key).map(ToolLink::jobPlaceholders).orElse(List.of());
      if (!needed.isEmpty()) {
        placeholders.addAll(needed);
        needingJobs.add(key.key());
      }
    }
    if (!needingJobs.isEmpty()) {
      readNewestJobs(needingJobs, List.copyOf(placeholders));
    }
  }

  /**
   * The facts are those of its description. Null if its tool has no link, or a value is unknown.
   */
  @Nullable String of(WorkloadKey key, Map<String, String> facts) {
    Matcher id = ID.matcher(key.id());
    Optional<ToolLink> link = link(key);
    if (link.isEmpty() || !id.matches()) {
      return null;
    }
    Map<String, String> values = new HashMap<>(facts);
    values.putAll(jobValues.getOrDefault(key.key(), Map.of()));
    values.put("id", facts.getOrDefault("node", id.group(2)));
    if (id.group(1) != null) {
      values.put("prefix", id.group(1));
    }
    if (values.get("id").matches("\\w+\\.\\w+\\..+") && "dbt".equals(key.tool())) {
      List<String> parts = Splitter.on('.').splitToList(values.get("id"));
      values.put("type", parts.get(0));
      values.put("package", parts.get(1));
    }
    return link.get().fill(values);
  }

  private Optional<ToolLink> link(WorkloadKey key) {
    return session.settings().attribution().links().stream()
        .filter(link -> link.tool().equalsIgnoreCase(key.tool()))
        .findFirst();
  }

  private void readNewestJobs(List<String> keys, List<String> placeholders) {
    ValueSql sql = session.sql();
    String columns =
        placeholders.stream()
            .map(name -> "arg_max(" + sql.of(Dimension.parse(name)) + ", quarter)")
            .collect(Collectors.joining(", "));
    session.forEachRow(
        "SELECT workload, %s FROM derived.usage WHERE %s GROUP BY workload"
            .formatted(columns, sql.isAnyOf(Kind.WORKLOAD.dimension(), keys)),
        row -> {
          Map<String, String> values = new HashMap<>();
          for (int index = 0; index < placeholders.size(); index++) {
            String value = row.text(index + 1);
            if (value != null) {
              values.put(placeholders.get(index), value);
            }
          }
          jobValues.put(requireNonNull(row.text(0)), values);
        });
  }
}
