package dev.querytab.savings.evidence;

import com.google.common.base.Strings;
import com.google.common.collect.Range;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.TableGraph;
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

/** Whether a read of a table would be among the stored jobs. If not, no rule may call it unused. */
public final class ReadVisibility {
  /** The newest jobs may be this much older than the table sizes, or than other projects' jobs. */
  private static final Duration LAG = Duration.ofDays(2);

  private final Instant end;
  private final ZoneId zone;
  private final List<CollectedRange> collected;
  private final Coverage coverage;
  private final Set<String> projects = new TreeSet<>();
  private final BlindSpots blindSpots;

  /** The jobs that may have read any table: see blind-spots.sql. */
  private record BlindSpots(
      @Nullable Instant lastUnknown, long extracts, List<String> extractingProjects) {}

  ReadVisibility(ReadSession session, Filter month, Instant end) {
    this.end = end;
    this.zone = month.period().zone();
    this.collected = session.summary().collectedRanges();
    this.coverage = new Coverage(collected, month);
    collected.stream().map(CollectedRange::project).filter(Objects::nonNull).forEach(projects::add);
    session.storedValues().all(Dimension.Kind.PROJECT.dimension()).stream()
        .filter(project -> !project.equals(JobGroup.IDLE))
        .forEach(projects::add);
    blindSpots = blindSpots(session, end.minus(Duration.ofDays(TableAccess.DAYS)));
  }

  /** Whether any query since this time came without the tables that it read. */
  public static boolean anyUnknownReads(ReadSession session, Instant since) {
    return blindSpots(session, since).lastUnknown() != null;
  }

  private static BlindSpots blindSpots(ReadSession session, Instant since) {
    return session
        .handle()
        .createQuery(Sql.filled("savings/evidence/blind-spots", TableGraph.since(since)))
        .mapTo(BlindSpots.class)
        .one();
  }

  /** Why the reads of the last so many days are not all known; null if they are. */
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
    Instant lastUnknown = blindSpots.lastUnknown();
    return lastUnknown != null && !lastUnknown.isBefore(start)
        ? "some jobs came without the tables that they read"
        : null;
  }

  /** Whether the jobs of the table's project and location are stored, up to its newest size. */
  public boolean covers(StoredTable table) {
    return covers(table.project(), table.location(), table.day());
  }

  public boolean covers(@Nullable String project, String location, LocalDate snapshotDay) {
    return !snapshotDay.isAfter(LocalDate.ofInstant(end.plus(LAG), ZoneOffset.UTC))
        && collected.stream()
            .anyMatch(
                range ->
                    range.location().equals(location)
                        && (range.scope() == CollectedRange.Scope.ORGANIZATION
                            || (project != null && project.equals(range.project()))));
  }

  private boolean seesOrganization() {
    return collected.stream().anyMatch(range -> range.scope() == CollectedRange.Scope.ORGANIZATION);
  }

  public boolean coversProjectOf(String table) {
    return seesOrganization()
        || projects.stream().anyMatch(project -> table.startsWith(project + "."));
  }

  /** Whether the writer's project runs extract or copy jobs, which may read its tables unseen. */
  public boolean mayBeCopiedOut(RecurringWork writer) {
    return writer
        .groups()
        .anyMatch(
            group ->
                blindSpots.extractingProjects().contains(Strings.nullToEmpty(group.project())));
  }

  /** The caveat on any finding that says that nothing read a table. */
  public String caveat(int days) {
    return "Only the jobs of "
        + Formats.some(List.copyOf(projects))
        + " in the "
        + days
        + " days to "
        + Formats.day(LocalDate.ofInstant(end.minusSeconds(1), zone))
        + " were seen. Reads from other projects, through the Storage Read API, and by extract and copy jobs"
        + (blindSpots.extracts() == 0
            ? ""
            : " (there were " + Formats.count(blindSpots.extracts()) + ")")
        + " leave no trace of their table.";
  }
}
