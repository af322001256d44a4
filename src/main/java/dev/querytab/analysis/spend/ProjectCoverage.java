package dev.querytab.analysis.spend;

import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.CoveredTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The fully collected time of each project, so that one which starts or stops collecting does not
 * limit the others. Idle capacity, and projects without a source of their own, are under {@link
 * Coverage#OTHER_PROJECTS}.
 */
public record ProjectCoverage(Map<String, CoveredTime> times) {
  /** From each project's complete time, less its own gaps and those that all share. */
  static ProjectCoverage of(
      Map<String, RangeSet<Instant>> complete,
      Map<String, RangeSet<Instant>> ownGaps,
      RangeSet<Instant> sharedGaps) {
    Map<String, RangeSet<Instant>> times = new HashMap<>(complete);
    RangeSet<Instant> any = TreeRangeSet.create();
    complete.values().forEach(any::addAll);
    RangeSet<Instant> others = times.computeIfAbsent(Coverage.OTHER_PROJECTS, key -> any);
    ownGaps.forEach((project, gaps) -> times.getOrDefault(project, others).removeAll(gaps));
    Map<String, CoveredTime> covered = new HashMap<>();
    times.forEach(
        (project, time) -> {
          time.removeAll(sharedGaps);
          covered.put(project, new CoveredTime(time));
        });
    return new ProjectCoverage(covered);
  }

  /** The key in {@link #times} that applies to this project. */
  public String keyOf(@Nullable String project) {
    return project != null && times.containsKey(project) ? project : Coverage.OTHER_PROJECTS;
  }
}
