package dev.querytab.store.capacity;

import com.google.common.primitives.Longs;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.facts.CommitmentChange;
import dev.querytab.model.facts.ReservationPeriod;
import dev.querytab.model.facts.SlotMinute;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.StoreException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reservations, commitments and slot use, on their way into the store. All are stored, or none. */
public record CapacityFacts(
    List<ReservationPeriod> periods,
    List<CommitmentChange> commitments,
    List<SlotMinute> minutes,
    List<CapacityRange> spans) {
  public static List<CapacityRange> spans(Handle handle) {
    return spansOf(handle, null);
  }

  /** A null project stands for all. */
  public static List<CapacityRange> spansOf(Handle handle, @Nullable String project) {
    return handle
        .createQuery(Sql.file("capacity/spans"))
        .bind("project", project)
        .map(
            (row, context) ->
                new CapacityRange(
                    CapacityRange.Kind.valueOf(row.getString("kind")),
                    row.getString("project"),
                    row.getString("location"),
                    Sql.instant(row.getLong("from_us")),
                    Sql.instant(row.getLong("until_us"))))
        .list();
  }

  public void write(Store store) {
    try (Handle handle = store.connection()) {
      stage(handle);
      store.write(
          handle,
          transaction -> {
            List<Long> days = changedDays(transaction);
            Sql.runScript(transaction, "capacity/merge");
            return days;
          });
    } catch (SQLException e) {
      throw new StoreException("Cannot stage reservations: " + e.getMessage(), e);
    }
  }

  private static List<Long> changedDays(Handle handle) {
    return handle.createQuery(Sql.file("capacity/changed-days")).mapTo(Long.class).list();
  }

  private void stage(Handle handle) throws SQLException {
    Sql.runScript(handle, "capacity/stage");
    try (DuckDBAppender periodRows = Sql.appender(handle, "staged_periods");
        DuckDBAppender changeRows = Sql.appender(handle, "staged_changes");
        DuckDBAppender minuteRows = Sql.appender(handle, "staged_minutes");
        DuckDBAppender spanRows = Sql.appender(handle, "staged_spans")) {
      for (ReservationPeriod period : periods) {
        periodRows
            .beginRow()
            .append(period.reservation())
            .append(period.adminProject())
            .append(period.location())
            .append(period.edition().name())
            .append(utc(period.from()))
            .append(period.minutes())
            .append(period.baselineSlots())
            .append(period.autoscaleSlotSeconds())
            .append(period.maxSlots())
            .endRow();
      }
      for (CommitmentChange change : commitments) {
        changeRows
            .beginRow()
            .append(change.adminProject())
            .append(change.location())
            .append(change.id())
            .append(utc(change.at()))
            .append(change.edition().name())
            .append(change.plan())
            .append(change.slots())
            .endRow();
      }
      for (SlotMinute minute : minutes) {
        minuteRows
            .beginRow()
            .append(minute.project())
            .append(minute.location())
            .append(minute.reservation())
            .append(utc(minute.minute()))
            .append(Longs.toArray(minute.slotMs()))
            .endRow();
      }
      for (CapacityRange span : spans) {
        spanRows
            .beginRow()
            .append(span.kind().name())
            .append(span.project())
            .append(span.location())
            .append(utc(span.from()))
            .append(utc(span.until()))
            .endRow();
      }
      for (DuckDBAppender rows : List.of(periodRows, changeRows, minuteRows, spanRows)) {
        rows.flush();
      }
    }
  }

  private static LocalDateTime utc(Instant instant) {
    return LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
  }
}
