package dev.querytab.savings;

import dev.querytab.ledger.InputException;
import dev.querytab.store.Sql;
import dev.querytab.usage.Books;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What a user can do with a finding. Each undoes whatever was done before. */
public record Marks(Books books, Instant now) {
  public static final int MAX_SNOOZE_DAYS = 366;
  private static final int MAX_REASON_LENGTH = 500;

  public void dismiss(String id, String reason) {
    if (reason.isBlank() || reason.length() > MAX_REASON_LENGTH) {
      throw new InputException(
          "To dismiss a finding, give a reason of at most " + MAX_REASON_LENGTH + " characters");
    }
    books
        .store()
        .write(handle -> mark(handle, id, FindingLog.Mark.DISMISSED, null, reason.strip()));
  }

  public void snooze(String id, int days) {
    if (days < 1 || days > MAX_SNOOZE_DAYS) {
      throw new InputException("A snooze lasts from 1 to " + MAX_SNOOZE_DAYS + " days");
    }
    books
        .store()
        .write(
            handle ->
                mark(handle, id, FindingLog.Mark.SNOOZED, now.plus(Duration.ofDays(days)), null));
  }

  /** As of the day on which it was last found, since the data may lag the clock. */
  public void done(String id) {
    books
        .store()
        .write(
            handle -> {
              FindingLog.Entry entry = mark(handle, id, null, null, null);
              FindingLog.add(
                  handle,
                  new Fix(
                      id,
                      entry.promise(),
                      LocalDate.ofInstant(
                          entry.lastFound().minusSeconds(1), books.settings().zone()),
                      false,
                      null));
            });
  }

  /**
   * A fix that we noticed wrongly goes with its finding, so that the same fall is not noticed
   * again.
   */
  public void reopen(String id) {
    books
        .store()
        .write(
            handle -> {
              boolean noticed = FindingLog.read(handle).fixOf(id).filter(Fix::noticed).isPresent();
              mark(handle, id, null, null, null);
              if (noticed) {
                handle.createUpdate(Sql.file("savings/forget-one")).bind("id", id).execute();
              }
            });
  }

  private FindingLog.Entry mark(
      Handle handle,
      String id,
      FindingLog.@Nullable Mark mark,
      @Nullable Instant until,
      @Nullable String reason) {
    FindingLog.Entry entry = FindingLog.read(handle).entries().get(id);
    if (entry == null) {
      throw new InputException(
          "There is no finding with the id " + id + ". querytab findings lists them");
    }
    handle
        .createUpdate(Sql.file("savings/mark"))
        .bind("id", id)
        .bind("mark", mark == null ? null : mark.name())
        .bind("at", now)
        .bind("untilMicros", until == null ? null : Long.valueOf(Sql.micros(until)))
        .bind("reason", reason)
        .execute();
    handle.createUpdate(Sql.file("savings/withdraw-fix")).bind("id", id).execute();
    return entry;
  }
}
