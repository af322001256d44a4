package dev.querytab.collect;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Joiner;
import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.ledger.InputException;
import dev.querytab.ledger.Period;
import dev.querytab.rows.Column;
import dev.querytab.rows.Row;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jspecify.annotations.Nullable;

/** Counts the rows of one query that could not be read, so that the rest can be. */
final class UnreadableRows {
  /** Of one view of one source, with the latest cause. */
  record Stored(String source, View view, long rows, String cause) {}

  private static final List<Column> TIMES =
      List.of(Column.CREATION_TIME, Column.END_TIME, Column.PERIOD_START, Column.START_TIMESTAMP);

  private static final Range<Instant> PRESENT = Range.singleton(Instant.EPOCH);

  private final String source;
  private final View view;
  private final Range<Instant> window;
  private final SortedMap<Instant, Long> byMinute = new TreeMap<>();
  private String cause = "";

  UnreadableRows(ViewQuery query) {
    this.source = query.name();
    this.view = query.view();
    this.window = requireNonNullElse(query.window(), PRESENT);
  }

  static List<Stored> noticedSince(Handle handle, Instant since) {
    return handle
        .createQuery(Sql.file("collect/unreadable-rows"))
        .bind("since", since)
        .map(
            (row, context) ->
                new Stored(
                    row.getString("source"),
                    View.valueOf(row.getString("view_name")),
                    row.getLong("row_count"),
                    row.getString("cause")))
        .list();
  }

  /** Empty, and counted, if the row cannot be read. Safe on many threads. */
  <T> Optional<T> parse(Row row, Function<Row, T> parser) {
    try {
      return Optional.of(parser.apply(row));
    } catch (InputException e) {
      count(row, e);
      return Optional.empty();
    }
  }

  /** Says whether the reader took the row. */
  boolean offer(Row row, Consumer<Row> reader) {
    try {
      reader.accept(row);
      return true;
    } catch (InputException e) {
      count(row, e);
      return false;
    }
  }

  private synchronized void count(Row row, InputException problem) {
    Instant time = time(row);
    byMinute.merge(
        time != null && window.contains(time)
            ? Comparators.max(time.truncatedTo(ChronoUnit.MINUTES), window.lowerEndpoint())
            : window.lowerEndpoint(),
        1L,
        Long::sum);
    cause = String.valueOf(problem.getMessage());
  }

  private static @Nullable Instant time(Row row) {
    try {
      String day = row.text(Column.USAGE_DATE);
      if (day != null) {
        return LocalDate.parse(day).atStartOfDay(Period.INVOICE_ZONE).toInstant();
      }
      for (Column column : TIMES) {
        Instant time = row.time(column);
        if (time != null) {
          return time;
        }
      }
      return null;
    } catch (InputException | DateTimeException e) {
      return null;
    }
  }

  synchronized boolean isEmpty() {
    return byMinute.isEmpty();
  }

  /** The window, less each hour or day that has such a row. */
  synchronized RangeSet<Instant> intact(ChronoUnit unit) {
    RangeSet<Instant> intact = TreeRangeSet.create(List.of(window));
    byMinute.keySet().stream()
        .map(minute -> minute.truncatedTo(unit))
        .forEach(start -> intact.remove(Range.closedOpen(start, start.plus(1, unit))));
    return intact;
  }

  /** In place of what earlier readings of the window found, so no row counts twice. */
  synchronized void save(Store store, Instant now) {
    if (byMinute.isEmpty()
        && !store.read(
            handle ->
                ofWindow(handle.createQuery(Sql.file("collect/has-unreadable-rows")))
                    .mapTo(boolean.class)
                    .one())) {
      return;
    }
    store.write(
        handle -> {
          ofWindow(handle.createUpdate(Sql.file("collect/forget-unreadable-rows"))).execute();
          if (!byMinute.isEmpty()) {
            ofWindow(handle.createUpdate(Sql.file("collect/add-unreadable-rows")))
                .bind("subject", view.subject())
                .bind("minutes", window.equals(PRESENT) ? "" : minutes())
                .bind("counts", Joiner.on(',').join(byMinute.values()))
                .bind("cause", cause)
                .bind("now", now)
                .execute();
          }
        });
  }

  private String minutes() {
    return Joiner.on(',').join(byMinute.keySet().stream().map(Sql::micros).iterator());
  }

  private <S extends SqlStatement<S>> S ofWindow(S statement) {
    return statement
        .bind("source", source)
        .bind("view", view)
        .bind("from", window.lowerEndpoint())
        .bind("until", window.upperEndpoint());
  }
}
