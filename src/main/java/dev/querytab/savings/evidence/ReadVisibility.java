package dev.querytab.savings.evidence;

import com.google.common.base.Strings;
import com.google.common.collect.Range;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import dev.querytab.store.Sql;
import dev.querytab.store.coverage.CollectedRange;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** How much of a table's use we can see, without which nothing may be called unused. */
public final class ReadVisibility {
  /** Jobs may trail sizes by this much, and one source another. */
  private static final Duration LAG = Duration.ofDays(2);

  private final Instant end;
  private final ZoneId zone;
  private final List<CollectedRange> spans;
  private final Coverage coverage;
  private final Set<String> projects = new TreeSet<>();
  private final @Nullable Instant lastUnknown;
  private final long extracts;
  private final List<String> extractingProjects;

  private record BlindSpots(
      @Nullable Instant lastUnknown, long extracts, List<String> extractingProjects) {}

  ReadVisibility(ReadSession session, Filter month, Usage usage, Instant end) {
    this.end = end;
    this.zone = month.period().zone();
    this.spans = session.summary().spans();
    this.coverage = new Coverage(spans, month);
    spans.stream().map(CollectedRange::project).filter(Objects::nonNull).forEach(projects::add);
    usage.values(Dimension.Kind.PROJECT.dimension()).stream()
        .filter(project -> !project.equals(JobGroup.IDLE))
        .forEach(projects::add);
    BlindSpots spots =
        session
            .query("savings/evidence/blind-spots")
            .bind("start", end.minus(Duration.ofDays(TableAccess.DAYS)))
            .map(
                (row, context) ->
                    new BlindSpots(
                        Sql.instant(row, "last_unknown_us"),
                        row.getLong("extracts"),
                        Sql.texts(row, "extracting_projects")))
            .one();
    lastUnknown = spots.lastUnknown();
    extracts = spots.extracts();
    extractingProjects = spots.extractingProjects();
  }

  /** Why the last so many days' reads are not all known; null if they are. */
  public @Nullable String gap(int days) {
    Instant start = end.minus(Duration.ofDays(days));
    if (coverage.sparse()
        || coverage.extent(Range.closedOpen(start, end.minus(LAG)), true)
            != Coverage.Extent.COMPLETE) {
      return "it needs every job of the last " + days + " days";
    }
    if (coverage.onlyOwnJobs(Period.endingOn(LocalDate.ofInstant(end, zone), days, zone))) {
      return "only one account's jobs were collected";
    }
    return lastUnknown != null && !lastUnknown.isBefore(start)
        ? "some jobs came without the tables that they read"
        : null;
  }

  /** Whether the jobs that run where this table is are among those we have, up to its snapshot. */
  public boolean covers(StoredTable table) {
    return !table.day().isAfter(LocalDate.ofInstant(end.plus(LAG), ZoneOffset.UTC))
        && spans.stream()
            .anyMatch(
                span ->
                    span.location().equals(table.location())
                        && (span.reach() == CollectedRange.Scope.ORGANIZATION
                            || (table.project() != null
                                && table.project().equals(span.project()))));
  }

  public boolean seesOrganization() {
    return spans.stream().anyMatch(span -> span.reach() == CollectedRange.Scope.ORGANIZATION);
  }

  public boolean coversProjectOf(String table) {
    return seesOrganization()
        || projects.stream().anyMatch(project -> table.startsWith(project + "."));
  }

  /** Whether its project runs extract or copy jobs, which may be how its results leave. */
  public boolean mayBeCopiedOut(RecurringWork writer) {
    return writer
        .groups()
        .anyMatch(group -> extractingProjects.contains(Strings.nullToEmpty(group.project())));
  }

  /** What a claim that nothing read a table rests on. */
  public String limits(int days) {
    return "Only the jobs of "
        + Formats.some(List.copyOf(projects))
        + " in the "
        + days
        + " days to "
        + Formats.day(LocalDate.ofInstant(end.minusSeconds(1), zone))
        + " were seen. Reads from other projects, through the Storage Read API, and by extract and copy jobs"
        + (extracts == 0 ? "" : " (there were " + Formats.count(extracts) + ")")
        + " leave no trace of their table.";
  }
}
