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
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.generic.GenericType;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/** Reads the whole catalog. */
public final class CatalogReader {
  /** How much of a project's streaming must have been read for it to count as known. */
  public static final Duration STREAMING_HISTORY = Duration.ofDays(31);

  /** Streaming is collected daily, so it lags behind the jobs. */
  private static final Duration STREAMING_LAG = Duration.ofDays(2);

  private static final Splitter LIST = Splitter.on('\u001f').omitEmptyStrings();

  private record NamedMonth(
      String name, LocalDate month, long partitions, long activeLogical, long longTermLogical) {
    PartitionMonth withoutName() {
      return new PartitionMonth(YearMonth.from(month), partitions, activeLogical, longTermLogical);
    }
  }

  private record Place(String project, @Nullable String location) {}

  private record StageOfJob(
      String jobId, long fingerprint, Instant endedAt, int position, @Nested PlanStage stage) {}

  private CatalogReader() {}

  public static Catalog read(Handle handle) {
    Interner<TableLayout.Column> columns = Interners.newStrongInterner();
    Map<String, TableLayout> layouts =
        handle
            .createQuery(Sql.file("catalog/layouts"))
            .map((row, context) -> Map.entry(row.getString("name"), layout(row, columns)))
            .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
    return new Catalog(
        layouts,
        byName(handle, "table_options", new GenericType<Map<String, TableOptions>>() {}),
        byName(handle, "dataset_options", new GenericType<Map<String, DatasetOptions>>() {}),
        partitions(handle, layouts),
        handle.select(Sql.file("catalog/streamed")).map((row, context) -> streamedDay(row)).list(),
        streamingKnown(handle),
        plans(handle));
  }

  private static <T> Map<String, T> byName(
      Handle handle, String table, GenericType<Map<String, T>> type) {
    return handle.select("FROM " + table).setMapKeyColumn("name").collectInto(type);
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

  private static Map<String, List<PartitionMonth>> partitions(
      Handle handle, Map<String, TableLayout> layouts) {
    Map<String, List<PartitionMonth>> partitions = new HashMap<>();
    for (NamedMonth row :
        handle
            .select("FROM partition_months ORDER BY name, month")
            .mapTo(NamedMonth.class)
            .list()) {
      partitions.computeIfAbsent(row.name(), name -> new ArrayList<>()).add(row.withoutName());
    }
    // In an import, the ids of integer ranges can look like dates.
    partitions
        .keySet()
        .removeIf(
            table -> layouts.get(table) != null && layouts.get(table).isPartitionedByInteger());
    return partitions;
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

  /** The projects for which both APIs were read lately, without a gap, in all their locations. */
  private static Set<String> streamingKnown(Handle handle) {
    Map<String, List<StreamingRange>> byProject =
        StreamingRange.all(handle).stream().collect(Collectors.groupingBy(StreamingRange::project));
    if (byProject.isEmpty()) {
      return Set.of();
    }
    Instant newest = handle.select(Sql.file("catalog/newest-fact")).mapTo(Instant.class).one();
    Range<Instant> needed =
        Range.closedOpen(
            newest.minus(STREAMING_HISTORY).plus(STREAMING_LAG), newest.minus(STREAMING_LAG));
    Set<String> known = new HashSet<>(byProject.keySet());
    for (Place place : handle.select(Sql.file("catalog/places")).mapTo(Place.class).list()) {
      List<StreamingRange> ranges = byProject.getOrDefault(place.project(), List.of());
      for (StreamedDay.Api api : StreamedDay.Api.values()) {
        if (!StreamingRange.covered(ranges, place.project(), place.location(), api)
            .encloses(needed)) {
          known.remove(place.project());
        }
      }
    }
    return known;
  }

  private static List<QueryPlan> plans(Handle handle) {
    List<QueryPlan> plans = new ArrayList<>();
    for (StageOfJob row : handle.select(Sql.file("catalog/plans")).mapTo(StageOfJob.class).list()) {
      if (row.position() == 0) {
        String fingerprint = new Fingerprint(row.fingerprint()).toString();
        plans.add(new QueryPlan(row.jobId(), fingerprint, row.endedAt(), new ArrayList<>()));
      }
      plans.get(plans.size() - 1).stages().add(row.stage());
    }
    return plans;
  }
}
