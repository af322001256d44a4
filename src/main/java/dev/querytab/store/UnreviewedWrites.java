package dev.querytab.store;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * The writes of facts that the stored review for savings has not seen, as of one transaction. Of
 * those that go back to the same hour, only the last is kept.
 */
public record UnreviewedWrites(List<Write> writes) {
  private static final long ALL_HOURS = Long.MIN_VALUE;
  private static final long NO_HOUR = Long.MAX_VALUE;

  /**
   * One write.
   *
   * @param firstHour the first hour, counted from 1970, whose costs it may have changed
   * @param checked whether it has been checked against the findings, which is less than a review
   */
  public record Write(String id, long firstHour, boolean checked) {}

  static void record(Handle transaction, ChangedHours changed) {
    if (changed.all()) {
      // At once, since it may name someone who was just erased, or be of the data before a restore.
      discardReview(transaction);
    }
    long firstHour =
        changed.all() ? ALL_HOURS : changed.epochHours().stream().reduce(NO_HOUR, Math::min);
    transaction.execute("DELETE FROM unreviewed_writes WHERE first_hour = ?", firstHour);
    transaction.execute("INSERT INTO unreviewed_writes VALUES (uuid(), ?, false)", firstHour);
  }

  public static void discardReview(Handle transaction) {
    transaction.execute("DELETE FROM review");
  }

  public static UnreviewedWrites read(Handle handle) {
    return new UnreviewedWrites(
        handle
            .select("SELECT * REPLACE (CAST(id AS VARCHAR) AS id) FROM unreviewed_writes")
            .mapTo(Write.class)
            .list());
  }

  public UnreviewedWrites unchecked() {
    return new UnreviewedWrites(writes.stream().filter(write -> !write.checked).toList());
  }

  public boolean isEmpty() {
    return writes.isEmpty();
  }

  /** No cost before this time has changed. {@link Instant#MAX} if none has. */
  public Instant since() {
    long hour = writes.stream().map(Write::firstHour).reduce(NO_HOUR, Math::min);
    return hour == NO_HOUR
        ? Instant.MAX
        : hour == ALL_HOURS ? Instant.MIN : Instant.EPOCH.plus(Duration.ofHours(hour));
  }

  /** Whether a later write may have changed any row, so that what was read with these is void. */
  public boolean areOvertaken(Handle transaction) {
    return read(transaction).writes.stream()
        .anyMatch(later -> later.firstHour == ALL_HOURS && !ids().contains(later.id));
  }

  public void markChecked(Handle transaction) {
    change(transaction, "UPDATE unreviewed_writes SET checked = true");
  }

  public void markReviewed(Handle transaction) {
    change(transaction, "DELETE FROM unreviewed_writes");
  }

  private void change(Handle transaction, String statement) {
    transaction
        .createUpdate(statement + " WHERE CAST(id AS VARCHAR) IN (SELECT unnest(:ids))")
        .bindArray("ids", String.class, ids())
        .execute();
  }

  private List<String> ids() {
    return writes.stream().map(Write::id).toList();
  }
}
