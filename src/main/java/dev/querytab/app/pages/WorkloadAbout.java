package dev.querytab.app.pages;

import com.google.common.base.Strings;
import dev.querytab.analysis.usage.WorkloadInfo;
import dev.querytab.model.workloads.WorkloadKey;
import dev.querytab.model.workloads.WorkloadKind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a workload's page shows of its description.
 *
 * @param hint which file would tell more, where none has
 * @param renameHref null for unused slots
 */
public record WorkloadAbout(
    List<Page.Fact> facts, @Nullable String hint, @Nullable String renameHref) {
  static WorkloadAbout of(PageRequest request, WorkloadInfo info) {
    String key = info.key().key();
    List<Page.Fact> facts = new ArrayList<>(List.of(new Page.Fact("Key", key, null)));
    for (WorkloadInfo.Fact fact : info.facts()) {
      String other = fact.workload();
      facts.add(
          new Page.Fact(
              fact.label(),
              fact.value(),
              other == null ? fact.url() : WorkloadListPage.url(request, other).href()));
    }
    return new WorkloadAbout(
        facts,
        info.facts().isEmpty() ? hint(info.key()) : null,
        info.key().kind() == WorkloadKind.IDLE ? null : RenamePage.url(request, key).href());
  }

  private static @Nullable String hint(WorkloadKey key) {
    return switch (Strings.nullToEmpty(key.tool())) {
      case "dbt" ->
          "No imported manifest lists it. Import dbt's manifest.json for its owner, file and tests.";
      case "Scheduled query" -> "Import the list of scheduled queries for its name and schedule.";
      case "Looker" ->
          key.kind() == WorkloadKind.BI_TABLE
              ? "These queries were run from Explores, or at a time for which Looker's history is not imported. That history names their dashboards and Looks."
              : null;
      default -> null;
    };
  }
}
