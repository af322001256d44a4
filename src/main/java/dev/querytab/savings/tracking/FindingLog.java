package dev.querytab.savings.tracking;

import com.google.common.collect.Comparators;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.config.Settings;
import dev.querytab.savings.rules.Finding;
import dev.querytab.store.Sql;
import dev.querytab.store.StoreException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The stored record of findings: when each was raised, what the user made of it, and its fixes. */
public record FindingLog(Map<String, Entry> entries, List<Fix> fixes) {
  /** A finding that has gone is watched this long for a fall in spend, and then forgotten. */
  private static final Duration WATCHED = Duration.ofDays(75);

  /** How the user has put a finding aside. */
  public enum Mark {
    DISMISSED,
    SNOOZED
  }

  /**
   * The times of finding are those of the newest data, not of the clock.
   *
   * @param promise the largest of late, since a finding fades over the days after its fix
   * @param lastPromise as the user last saw it
   */
  public record Entry(
      String id,
      FindingSnapshot promise,
      FindingSnapshot lastPromise,
      Instant firstFound,
      Instant lastFound,
      @Nullable Mark mark,
      @Nullable Instant markedAt,
      @Nullable Instant snoozedUntil,
      @Nullable String reason,
      @Nullable Instant reopenedAt) {
    public boolean setAside(Instant now) {
      return mark == Mark.DISMISSED || (snoozedUntil != null && snoozedUntil.isAfter(now));
    }
  }

  public static FindingLog read(Handle handle) {
    return new FindingLog(
        handle
            .createQuery(Sql.file("savings/tracking/findings"))
            .map((row, context) -> entry(row))
            .collect(Collectors.toMap(Entry::id, Function.identity())),
        handle
            .createQuery(Sql.file("savings/tracking/fixes"))
            .map(
                (row, context) ->
                    new Fix(
                        row.getString("finding_id"),
                        FindingSnapshot.parse(row.getString("promise")),
                        LocalDate.parse(row.getString("earliest_on")),
                        LocalDate.parse(row.getString("fixed_on")),
                        row.getBoolean("noticed"),
                        Optional.ofNullable(row.getString("undone_on"))
                            .map(LocalDate::parse)
                            .orElse(null)))
            .list());
  }

  private static Entry entry(ResultSet row) throws SQLException {
    return new Entry(
        row.getString("id"),
        FindingSnapshot.parse(row.getString("promise")),
        FindingSnapshot.parse(row.getString("last_promise")),
        Sql.instant(row.getLong("first_found_us")),
        Sql.instant(row.getLong("last_found_us")),
        Optional.ofNullable(row.getString("mark")).map(Mark::valueOf).orElse(null),
        Sql.instant(row, "marked_us"),
        Sql.instant(row, "snoozed_until_us"),
        row.getString("reason"),
        Sql.instant(row, "reopened_us"));
  }

  /** The fix that still stands. */
  public Optional<Fix> fixOf(String id) {
    return fixes.stream()
        .filter(fix -> fix.findingId().equals(id) && fix.undoneOn() == null)
        .findFirst();
  }

  /** A fall before the finding was raised, or came back, is not its fix. */
  LocalDate earliestFix(Entry entry, ZoneId zone) {
    Instant raised =
        Comparators.max(
            entry.firstFound(), entry.lastFound().minus(Duration.ofDays(RunRate.MONTH)));
    return fixes.stream()
        .filter(fix -> fix.findingId().equals(entry.id()))
        .map(Fix::undoneOn)
        .filter(Objects::nonNull)
        .reduce(LocalDate.ofInstant(raised.minusSeconds(1), zone), Comparators::max);
  }

  /** The ids of those that are dismissed or snoozed. */
  Set<String> setAside(Instant now) {
    return entries.values().stream()
        .filter(entry -> entry.setAside(now))
        .map(Entry::id)
        .collect(Collectors.toSet());
  }

  /** As it would be had the review been recorded. */
  FindingLog after(FixDetection followUp, LocalDate today) {
    return new FindingLog(
        entries,
        Stream.concat(
                followUp.noticed().stream(),
                fixes.stream()
                    .map(
                        fix ->
                            fix.undoneOn() == null && followUp.regressed().contains(fix.findingId())
                                ? fix.undone(today)
                                : fix))
            .toList());
  }

  public boolean isOpen(String id, Instant now) {
    Entry entry = entries.get(id);
    return (entry == null || !entry.setAside(now)) && fixOf(id).isEmpty();
  }

  static void record(Handle handle, RuleRun assessment, Settings settings) {
    Sql.runScript(handle, "savings/tracking/stage");
    try (DuckDBAppender found = Sql.appender(handle, "found")) {
      for (Finding finding : assessment.findings()) {
        found
            .beginRow()
            .append(finding.id())
            .append(FindingSnapshot.of(finding, settings.pricing().terms()).json())
            .append(Sql.micros(assessment.asOf()))
            .endRow();
      }
      found.flush();
    } catch (SQLException e) {
      throw new StoreException("Cannot record the findings: " + e.getMessage(), e);
    }
    Sql.runScript(handle, "savings/tracking/merge");
    assessment.followUp().noticed().forEach(fix -> add(handle, fix));
    for (String id : assessment.followUp().regressed()) {
      handle
          .createUpdate(Sql.file("savings/tracking/undo-fix"))
          .bind("id", id)
          .bind("day", LocalDate.ofInstant(assessment.asOf(), settings.zone()).toString())
          .execute();
      handle
          .createUpdate(Sql.file("savings/tracking/note-reopened"))
          .bind("id", id)
          .bind("at", assessment.asOf())
          .execute();
    }
    handle
        .createUpdate(Sql.file("savings/tracking/forget"))
        .bind("before", assessment.asOf().minus(WATCHED))
        .execute();
  }

  static void add(Handle handle, Fix fix) {
    handle
        .createUpdate(Sql.file("savings/tracking/add-fix"))
        .bind("id", fix.findingId())
        .bind("promise", fix.promise().json())
        .bind("earliest", fix.earliestOn().toString())
        .bind("day", fix.fixedOn().toString())
        .bind("noticed", fix.noticed())
        .execute();
  }
}
