package dev.querytab.app.pages;

import dev.querytab.analysis.spend.DaySpend;
import dev.querytab.analysis.workloads.WorkloadDetails.RunDay;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.app.output.WorkloadAnswer;
import dev.querytab.model.format.Formats;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The mean cost and duration of a workload's run in production, by day, with its edits marked. A
 * chart is null if it would have no point.
 *
 * @param note on durations that are unknown; empty if none is
 */
public record RunCharts(@Nullable Chart cost, @Nullable Chart duration, String note) {

  static RunCharts of(PageRequest request, WorkloadAnswer workload) {
    Map<LocalDate, RunDay> runs = workload.details().runDays();
    Set<LocalDate> edited =
        workload.versions().stream()
            .filter(version -> version.edit() != null)
            .map(version -> request.period().dayOf(version.firstSeen()))
            .collect(Collectors.toSet());
    List<DaySpend> all = request.spend().days();
    List<Chart.Point> costs = new ArrayList<>();
    List<Chart.Point> durations = new ArrayList<>();
    for (DaySpend day : all.subList(Math.max(0, all.size() - Chart.MAX_DAYS), all.size())) {
      RunDay run = runs.getOrDefault(day.day(), new RunDay(null, null));
      String mark = edited.contains(day.day()) ? "Edited" : null;
      costs.add(Chart.Point.of(day.day(), day.extent(), run.cost()).marked(mark));
      durations.add(Chart.Point.of(day.day(), day.extent(), run.seconds()).marked(mark));
    }
    long untimed =
        runs.values().stream().filter(run -> run.cost() != null && run.seconds() == null).count();
    return new RunCharts(
        chart(request, "per-run", Display.UNIT_MONEY, "Mean cost of a run", costs),
        chart(request, "duration", Display.SECONDS, "Mean duration of a run", durations),
        untimed == 0
            ? ""
            : "The duration is unknown on %s, whose jobs are kept as sums or do not say when their run began."
                .formatted(Formats.count(untimed, "day")));
  }

  private static @Nullable Chart chart(
      PageRequest request, String id, Display type, String series, List<Chart.Point> points) {
    return points.stream().allMatch(point -> point.values().get(0) == null)
        ? null
        : Chart.lines(request, id, type, List.of(series), points);
  }
}
