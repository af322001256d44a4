package dev.querytab.store.catalog;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Range;
import dev.querytab.googlesql.text.Fingerprint;
import dev.querytab.model.catalog.Catalog;
import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.catalog.PartitionMonth;
import dev.querytab.model.catalog.PlanStage;
import dev.querytab.model.catalog.QueryPlan;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.catalog.TableOptions;
import dev.querytab.store.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/** Reads the whole catalog. */
public final class CatalogReader {
  /** How much of a project's streaming must have been read for it to count as known. */
  public static final Duration STREAMING_HISTORY = Duration.ofDays(31);

  /** It is read daily, so it lags behind the jobs. */
  private static final Duration STREAMING_LAG = Duration.ofDays(2);

  private static final Splitter LIST = Splitter.on('\u001f').omitEmptyStrings();

  private CatalogReader() {}

  public static Catalog read(Handle handle) {
    Interner<TableLayout.Column> columns = Interners.newStrongInterner();
    Map<String, TableLayout> layouts =
        byName(handle, "layouts", (row, context) -> layout(row, columns));
    return new Catalog(
        layouts,
        byName(
            handle,
            "table-options",
            (row, context) ->
                new TableOptions(
                    Sql.instant(row, "expires_us"),
                    days(row, "partition_expiration_days"),
                    row.getBoolean("require_partition_filter"))),
        byName(
            handle,
            "dataset-options",
            (row, context) ->
                new DatasetOptions(
                    row.getInt("time_travel_hours"),
                    days(row, "table_expiration_days"),
                    days(row, "partition_expiration_days"))),
        partitions(handle, layouts),
        streamed(handle),
        streamingKnown(handle),
        plans(handle));
  }

  private static <T> Map<String, T> byName(Handle handle, String query, RowMapper<T> mapper) {
    return handle
        .createQuery(Sql.file("catalog/" + query))
        .map((row, context) -> Map.entry(row.getString("name"), mapper.map(row, context)))
        .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
  }

  private static TableLayout layout(ResultSet row, Interner<TableLayout.Column> known)
      throws SQLException {
    List<TableLayout.Column> columns = new ArrayList<>();
    Iterator<String> types =
        LIST.split(Strings.nullToEmpty(row.getString("column_types"))).iterator();
    for (String name : LIST.split(Strings.nullToEmpty(row.getString("column_names")))) {
      columns.add(known.intern(new TableLayout.Column(name, types.next())));
    }
    return new TableLayout(
        List.copyOf(columns),
        row.getString("partition_column"),
        Sql.texts(row, "clustering"),
        TableLayout.PolicyTags.valueOf(row.getString("policy_tags")));
  }

  private static @Nullable Double days(ResultSet row, String column) throws SQLException {
    double days = row.getDouble(column);
    return row.wasNull() ? null : days;
  }

  private static Map<String, List<PartitionMonth>> partitions(
      Handle handle, Map<String, TableLayout> layouts) {
    Map<String, List<PartitionMonth>> partitions =
        handle
            .createQuery(Sql.file("catalog/partitions"))
            .map(
                (row, context) ->
                    Map.entry(
                        row.getString("name"),
                        new PartitionMonth(
                            YearMonth.parse(row.getString("month")),
                            row.getLong("partitions"),
                            row.getLong("active_logical"),
                            row.getLong("long_term_logical"))))
            .collect(
                Collectors.groupingBy(
                    Map.Entry::getKey,
                    HashMap::new,
                    Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    // In an import, the ids of integer ranges can look like dates.
    partitions
        .keySet()
        .removeIf(
            table -> layouts.get(table) != null && layouts.get(table).isPartitionedByInteger());
    return partitions;
  }

  private static List<StreamedDay> streamed(Handle handle) {
    return handle
        .createQuery(Sql.file("catalog/streamed"))
        .map((row, context) -> streamedDay(row))
        .list();
  }

  /** A row of streamed_days, with its day as text. */
  public static StreamedDay streamedDay(ResultSet row) throws SQLException {
    return new StreamedDay(
        row.getString("name"),
        row.getString("location"),
        LocalDate.parse(row.getString("day")),
        StreamedDay.Api.valueOf(row.getString("api")),
        row.getLong("row_count"),
        row.getLong("bytes"));
  }

  /** Both APIs must have been read lately, and without a gap, wherever the project has tables. */
  private static Set<String> streamingKnown(Handle handle) {
    Map<String, List<StreamingRange>> spans =
        StreamingRange.all(handle).stream().collect(Collectors.groupingBy(StreamingRange::project));
    if (spans.isEmpty()) {
      return Set.of();
    }
    Instant newest =
        Sql.instant(handle.createQuery(Sql.file("catalog/newest-fact")).mapTo(long.class).one());
    Range<Instant> needed =
        Range.closedOpen(
            newest.minus(STREAMING_HISTORY).plus(STREAMING_LAG), newest.minus(STREAMING_LAG));
    Set<String> known = new HashSet<>(spans.keySet());
    BiConsumer<String, @Nullable String> check =
        (project, location) -> {
          for (StreamedDay.Api api : StreamedDay.Api.values()) {
            if (!StreamingRange.covered(
                    spans.getOrDefault(project, List.of()), project, location, api)
                .encloses(needed)) {
              known.remove(project);
            }
          }
        };
    spans.forEach(
        (project, ofProject) ->
            ofProject.stream()
                .map(StreamingRange::location)
                .distinct()
                .forEach(location -> check.accept(project, location)));
    handle
        .createQuery(Sql.file("catalog/table-locations"))
        .map((row, context) -> Map.entry(row.getString("project"), row.getString("location")))
        .forEach(place -> check.accept(place.getKey(), place.getValue()));
    return known;
  }

  private static List<QueryPlan> plans(Handle handle) {
    return handle
        .createQuery(Sql.file("catalog/plans"))
        .reduceResultSet(
            new ArrayList<QueryPlan>(),
            (plans, row, context) -> {
              if (row.getInt("position") == 0) {
                plans.add(
                    new QueryPlan(
                        row.getString("job_id"),
                        new Fingerprint(row.getLong("fingerprint")).toString(),
                        Sql.instant(row.getLong("ended_us")),
                        new ArrayList<>()));
              }
              plans
                  .get(plans.size() - 1)
                  .stages()
                  .add(
                      new PlanStage(
                          row.getString("name"),
                          Sql.number(row, "slot_ms"),
                          Sql.number(row, "records_read"),
                          Sql.number(row, "records_written"),
                          Sql.number(row, "shuffled_bytes"),
                          Sql.number(row, "spilled_bytes"),
                          Sql.number(row, "mean_worker_ms"),
                          Sql.number(row, "slowest_worker_ms")));
              return plans;
            });
  }
}
