package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNull;

import dev.querytab.store.ResultRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Something to group usage by: an expression over {@code derived.usage}, and how to read it. */
public final class Key<T> {
  interface Reader<T> {
    T read(ResultRow row, int column);
  }

  /** The values that some jobs have in the keys that they were grouped by. */
  public record Values(List<? extends Key<?>> keys, List<@Nullable Object> values) {
    /** The keys are the row's first columns. */
    static Values read(List<? extends Key<?>> keys, ResultRow row) {
      List<@Nullable Object> values = new ArrayList<>(keys.size());
      for (int column = 0; column < keys.size(); column++) {
        values.add(keys.get(column).read(row, column));
      }
      return new Values(keys, values);
    }

    /** For a key in which every job has a value. */
    public <T> T get(Key<T> key) {
      return requireNonNull(orNull(key));
    }

    @SuppressWarnings("unchecked") // That key read the value.
    public <T> @Nullable T orNull(Key<T> key) {
      return (T) values.get(keys.indexOf(key));
    }
  }

  /** The start of the quarter of an hour in which the jobs ended. */
  public static final Key<Instant> QUARTER_HOUR =
      new Key<>("CAST(quarter AS BIGINT)", (row, column) -> Quarters.start(row.number(column)));

  private final String sql;
  private final Reader<T> reader;

  Key(String sql, Reader<T> reader) {
    this.sql = sql;
    this.reader = reader;
  }

  public static Key<String> text(String sql) {
    return new Key<>(sql, (row, column) -> requireNonNull(row.text(column)));
  }

  public static Key<Long> number(String sql) {
    return new Key<>("CAST(" + sql + " AS BIGINT)", ResultRow::number);
  }

  /** False where the condition is null. */
  public static Key<Boolean> flag(String condition) {
    return new Key<>("((" + condition + ") IS TRUE)", ResultRow::flag);
  }

  /** Whether the jobs ended at or after the start of this quarter-hour. */
  public static Key<Boolean> since(Instant time) {
    return flag("quarter >= " + Quarters.of(time));
  }

  /** This key for the jobs that meet a condition, and null for the others, which then merge. */
  public Key<T> onlyIf(String condition) {
    return new Key<>("CASE WHEN " + condition + " THEN " + sql + " END", reader);
  }

  public String sql() {
    return sql;
  }

  @Nullable T read(ResultRow row, int column) {
    return row.isNull(column) ? null : reader.read(row, column);
  }

  static String selectList(List<? extends Key<?>> keys) {
    return IntStream.range(0, keys.size())
        .mapToObj(index -> keys.get(index).sql() + " AS key_" + index)
        .collect(Collectors.joining(", "));
  }

  /** The names that {@link #selectList} gives them. */
  static String aliases(List<? extends Key<?>> keys) {
    return IntStream.range(0, keys.size())
        .mapToObj(index -> "key_" + index)
        .collect(Collectors.joining(", "));
  }
}
