package dev.querytab.savings.tracking;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import dev.querytab.store.Sql;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.function.BiConsumer;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What a user can do with a finding. Only reopening takes a line out of the ledger. */
public record FindingActions(CostData costData, InstantSource clock) {
  public static final int MAX_SNOOZE_DAYS = 366;
  private static final int MAX_REASON_LENGTH = 500;

  public FindingActions(CostData costData) {
    this(costData, costData.clock());
  }

  public FindingActions(CostData costData, Instant now) {
    this(costData, InstantSource.fixed(now));
  }

  public void dismiss(String id, String reason) {
    if (reason.isBlank() || reason.length() > MAX_REASON_LENGTH) {
      throw new InputException(
          "To dismiss a finding, give a reason of at most " + MAX_REASON_LENGTH + " characters");
    }
    setAside(id, FindingLog.Mark.DISMISSED, null, reason.strip());
  }

  public void snooze(String id, int days) {
    if (days < 1 || days > MAX_SNOOZE_DAYS) {
      throw new InputException("A snooze lasts from 1 to " + MAX_SNOOZE_DAYS + " days");
    }
    setAside(id, FindingLog.Mark.SNOOZED, clock.instant().plus(Duration.ofDays(days)), null);
  }

  /** As of today. A fix that is already in the ledger keeps its day. */
  public void done(String id) {
    ZoneId zone = costData.settings().zone();
    LocalDate today = LocalDate.ofInstant(clock.instant(), zone);
    change(
        id,
        (handle, log) -> {
          FindingLog.Entry entry = requireNonNull(log.entries().get(id));
          LocalDate earliest = Comparators.min(log.earliestFix(entry, zone), today);
          mark(handle, id, null, null, null);
          FindingLog.add(handle, new Fix(id, entry.lastPromise(), earliest, today, false, null));
        });
  }

  /** Ends a dismissal or a snooze, or strikes out a fix. */
  public void reopen(String id) {
    reopen(id, null);
  }

  /**
   * As above, for a page that may be out of date.
   *
   * @param fixedOn the day of the fix that the user had in view, or empty if there was none; null
   *     for whichever there is
   */
  public void reopen(String id, @Nullable String fixedOn) {
    Instant newest =
        costData.read(
            session -> session.summary().hasJobs() ? session.summary().newest() : session.now());
    change(
        id,
        (handle, log) -> {
          Fix fix = log.fixOf(id).orElse(null);
          if (fix != null && fixedOn != null && !fix.fixedOn().toString().equals(fixedOn)) {
            refuseIfFixed(log, id);
          }
          mark(handle, id, null, null, null);
          if (fix != null) {
            handle.createUpdate(Sql.file("savings/tracking/withdraw-fix")).bind("id", id).execute();
            // So that the same fall is not noticed and put back.
            Instant afterFall =
                fix.fixedOn().plusDays(2).atStartOfDay(costData.settings().zone()).toInstant();
            handle
                .createUpdate(Sql.file("savings/tracking/raise-anew"))
                .bind("id", id)
                .bind("at", fix.noticed() ? Comparators.max(newest, afterFall) : newest)
                .execute();
          }
        });
  }

  private void setAside(
      String id, FindingLog.Mark mark, @Nullable Instant until, @Nullable String reason) {
    change(
        id,
        (handle, log) -> {
          refuseIfFixed(log, id);
          mark(handle, id, mark, until, reason);
        });
  }

  private static void refuseIfFixed(FindingLog log, String id) {
    Fix fix = log.fixOf(id).orElse(null);
    if (fix != null) {
      throw new InputException(
          id
              + " was fixed on "
              + Formats.day(fix.fixedOn())
              + " and is in the savings ledger, so nothing was changed. If it was not fixed, say so on its page, or run querytab findings reopen");
    }
  }

  private void change(String id, BiConsumer<Handle, FindingLog> change) {
    costData
        .store()
        .write(
            handle -> {
              FindingLog log = FindingLog.read(handle);
              if (!log.entries().containsKey(id)) {
                throw new InputException(
                    "There is no finding with the id " + id + ". querytab findings lists them");
              }
              change.accept(handle, log);
            });
  }

  private void mark(
      Handle handle,
      String id,
      FindingLog.@Nullable Mark mark,
      @Nullable Instant until,
      @Nullable String reason) {
    handle
        .createUpdate(Sql.file("savings/tracking/mark"))
        .bind("id", id)
        .bind("mark", mark == null ? null : mark.name())
        .bind("at", clock.instant())
        .bind("untilMicros", until == null ? null : Long.valueOf(Sql.micros(until)))
        .bind("reason", reason)
        .execute();
  }
}
