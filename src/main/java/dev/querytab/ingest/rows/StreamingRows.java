package dev.querytab.ingest.rows;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.catalog.StreamedDay;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums STREAMING_TIMELINE and WRITE_API_TIMELINE, or our queries of them, by table and day. */
public final class StreamingRows implements Consumer<ExportRow> {
  private record Day(String table, LocalDate day, StreamedDay.Api api) {}

  private record Series(Day day, String tableId, @Nullable String streamType) {}

  private final @Nullable String project;
  private final String location;
  private final Map<Day, StreamedDay> days = new HashMap<>();

  /** The views have one row for each minute, so another comes from exports that overlap. */
  private final Map<Series, BitSet> minutesSeen = new HashMap<>();

  private final Set<ProjectLocation> places = new HashSet<>();
  private long rows;
  private @Nullable Long rowsExported;

  /** The project and the location are for rows that name none. */
  public StreamingRows(@Nullable String project, String location) {
    this.project = project;
    this.location = location;
  }

  @Override
  public void accept(ExportRow row) {
    rows++;
    rowsExported = row.count(ExportColumn.EXPORTED_ROWS);
    String where = requireNonNullElse(row.location(), location);
    places.add(new ProjectLocation(QualifiedNames.project(row, project), where));
    // The row that export-streaming.sql adds, so that its file is never empty.
    if (row.text(ExportColumn.TABLE_SCHEMA) == null
        && row.text(ExportColumn.STREAMING_API) == null
        && Objects.equals(row.count(ExportColumn.TOTAL_ROWS), 0L)) {
      return;
    }
    StreamedDay.Api api = api(row);
    String error = row.upperCase(ExportColumn.ERROR_CODE);
    if (error != null && !error.equals("OK")) {
      return;
    }
    LocalDateTime minute =
        LocalDateTime.ofInstant(row.requiredTime(ExportColumn.START_TIMESTAMP), ZoneOffset.UTC);
    String tableId = QualifiedNames.table(row, project);
    Day day = new Day(tableId.replaceFirst("\\$\\w*$", ""), minute.toLocalDate(), api);
    long streamedRows = row.requiredCount(ExportColumn.TOTAL_ROWS);
    long bytes = row.requiredCount(ExportColumn.TOTAL_INPUT_BYTES);
    BitSet seen =
        minutesSeen.computeIfAbsent(
            new Series(day, tableId, row.upperCase(ExportColumn.STREAM_TYPE)), key -> new BitSet());
    int minuteOfDay = minute.toLocalTime().toSecondOfDay() / 60;
    if (!seen.get(minuteOfDay)) {
      seen.set(minuteOfDay);
      StreamedDay before = days.get(day);
      streamedRows += before == null ? 0 : before.rows();
      bytes += before == null ? 0 : before.bytes();
      days.put(day, new StreamedDay(day.table(), where, day.day(), api, streamedRows, bytes));
    }
  }

  private static StreamedDay.Api api(ExportRow row) {
    String named = row.upperCase(ExportColumn.STREAMING_API);
    if (named != null) {
      return Stream.of(StreamedDay.Api.values())
          .filter(api -> api.name().equals(named))
          .findFirst()
          .orElseThrow(
              () ->
                  row.invalid(
                      ExportColumn.STREAMING_API,
                      "\"" + named + "\" is neither INSERT_ALL nor STORAGE_WRITE"));
    }
    // JSON may leave a NULL error_code out, but then project_number shows a SELECT *.
    if (!row.has(ExportColumn.ERROR_CODE)
        && (row.has(ExportColumn.STREAM_TYPE) || !row.has(ExportColumn.PROJECT_NUMBER))) {
      throw row.invalid(
          ExportColumn.ERROR_CODE,
          "is missing, and tells failed requests from others and the two APIs apart");
    }
    if ("OK".equals(row.upperCase(ExportColumn.ERROR_CODE))) {
      return StreamedDay.Api.STORAGE_WRITE;
    }
    if (row.text(ExportColumn.STREAM_TYPE) != null) {
      row.required(ExportColumn.ERROR_CODE);

      return StreamedDay.Api.STORAGE_WRITE;
    }
    return StreamedDay.Api.INSERT_ALL;
  }

  public List<StreamedDay> days() {
    return List.copyOf(days.values());
  }

  public Set<ProjectLocation> places() {
    return places;
  }

  /** Whether there were rows, and not as many as their query says that it found. */
  public boolean isCutShort() {
    return rows > 0 && !Objects.equals(rowsExported, rows);
  }
}
