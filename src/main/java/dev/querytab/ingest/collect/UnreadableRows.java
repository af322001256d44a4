package dev.querytab.ingest.collect;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Joiner;
import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.ingest.rows.ExportColumn;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.model.input.InputException;
import dev.querytab.model.time.Period;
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
import org.jspecify.annotations.Nullable;

/** Counts the rows of one query that could not be read, so that the rest can be stored. */
final class UnreadableRows {
  /** The stored count for one view of one source, with the latest cause. */
  record Stored(String source, SourceView view, long rows, String cause) {}

  private static final List<ExportColumn> TIMES =
      List.of(
          ExportColumn.CREATION_TIME,
          ExportColumn.END_TIME,
          ExportColumn.PERIOD_START,
          ExportColumn.START_TIMESTAMP);

  private static final Range<Instant> NO_WINDOW = Range.singleton(Instant.EPOCH);

  private final String source;
  private final SourceView view;
  private final Range<Instant> window;
  private final SortedMap<Instant, Long> byMinute = new TreeMap<>();
  private String cause = "";

  UnreadableRows(ViewQuery query) {
    this.source = query.name();
    this.view = query.view();
    this.window = requireNonNullElse(query.window(), NO_WINDOW);
  }

  /** Empty, and counted, if the row cannot be read. Safe on many threads. */
  <T> Optional<T> parse(ExportRow row, Function<ExportRow, T> parser) {
    try {
      return Optional.of(parser.apply(row));
    } catch (InputException e) {
      count(row, e);
      return Optional.empty();
    }
  }

  /** Returns whether the reader took the row, and counts the row if not. */
  boolean offer(ExportRow row, Consumer<ExportRow> reader) {
    try {
      reader.accept(row);
      return true;
    } catch (InputException e) {
      count(row, e);
      return false;
    }
  }

  private synchronized void count(ExportRow row, InputException problem) {
    Instant time = time(row);
    Instant minute = window.lowerEndpoint();
    if (time != null && window.contains(time)) {
      minute = Comparators.max(time.truncatedTo(ChronoUnit.MINUTES), minute);
    }
    byMinute.merge(minute, 1L, Long::sum);
    cause = String.valueOf(problem.getMessage());
  }

  private static @Nullable Instant time(ExportRow row) {
    try {
      String day = row.text(ExportColumn.USAGE_DATE);
      if (day != null) {
        return LocalDate.parse(day).atStartOfDay(Period.INVOICE_ZONE).toInstant();
      }
      for (ExportColumn column : TIMES) {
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

  /** The window, less each hour or day that has an unreadable row. */
  synchronized RangeSet<Instant> intact(ChronoUnit unit) {
    RangeSet<Instant> intact = TreeRangeSet.create(List.of(window));
    byMinute.keySet().stream()
        .map(minute -> minute.truncatedTo(unit))
        .forEach(start -> intact.remove(Range.closedOpen(start, start.plus(1, unit))));
    return intact;
  }

  /** Replaces what earlier reads of the window found, so that no row counts twice. */
  synchronized void save(Store store, Instant now) {
    Instant from = window.lowerEndpoint();
    Instant until = window.upperEndpoint();
    if (isEmpty()
        && !CollectionStatusDao.read(
            store, dao -> dao.hasUnreadableRows(source, view, from, until))) {
      return;
    }
    Joiner commas = Joiner.on(',');
    String minutes =
        window.equals(NO_WINDOW)
            ? ""
            : commas.join(Iterables.transform(byMinute.keySet(), Sql::micros));
    String counts = commas.join(byMinute.values());
    CollectionStatusDao.write(
        store,
        dao -> {
          dao.deleteUnreadableRows(source, view, from, until);
          if (!isEmpty()) {
            dao.addUnreadableRows(source, view, view.subject(), minutes, counts, cause, now);
          }
        });
  }
}
