package dev.querytab.store.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import com.google.common.collect.Range;
import dev.querytab.googlesql.text.Fingerprint;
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
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.generic.GenericType;
import org.jdbi.v3.core.mapper.Nested;
import org.jdbi.v3.core.result.ResultIterator;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** Looks things up in the catalog. A table that is missing from an answer is unknown. */
public record CatalogReader(Handle handle) {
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

  /** A wildcard has a layout if all its tables are partitioned alike. */
  public Map<String, TableLayout> layouts(Collection<String> tables) {
    Interner<TableLayout.Column> columns = Interners.newStrongInterner();
    return about(tables, Sql.file("catalog/layouts"))
        .map((row, context) -> Map.entry(row.getString("name"), layout(row, columns)))
        .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
  }

  public boolean hasLayouts() {
    return Sql.exists(handle, "FROM table_layouts");
  }

  /** With {@link TableOptions#NONE} for a table that is known to have none. */
  public Map<String, TableOptions> options(Collection<String> tables) {
    return about(tables, "FROM table_options WHERE name IN (SELECT unnest(:names))")
        .setMapKeyColumn("name")
        .collectInto(new GenericType<Map<String, TableOptions>>() {});
  }

  /** Of all datasets, with {@link DatasetOptions#NONE} for one that is known to have none. */
  public Map<String, DatasetOptions> datasets() {
    return handle
        .select("FROM dataset_options")
        .setMapKeyColumn("name")
        .collectInto(new GenericType<Map<String, DatasetOptions>>() {});
  }

  /** Oldest first. */
  public Map<String, List<PartitionMonth>> partitions(Collection<String> tables) {
    return about(tables, Sql.file("catalog/partitions"))
        .mapTo(NamedMonth.class)
        .collect(
            Collectors.groupingBy(
                NamedMonth::name,
                Collectors.mapping(NamedMonth::withoutName, Collectors.toList())));
  }

  /** By table, then by day. */
  public List<StreamedDay> streamed(Collection<String> tables, LocalDate from) {
    return about(tables, Sql.file("catalog/streamed"))
        .bind("from", from)
        .map((row, context) -> streamedDay(row))
        .list();
  }

  private Query about(Collection<String> tables, String query) {
    return handle.createQuery(query).bindArray("names", String.class, tables);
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

  private static StreamedDay streamedDay(ResultSet row) throws SQLException {
    return new StreamedDay(
        row.getString("name"),
        row.getString("location"),
        LocalDate.parse(row.getString("day")),
        StreamedDay.Api.valueOf(row.getString("api")),
        row.getLong("row_count"),
        row.getLong("bytes"));
  }

  /** The projects for which both APIs were read lately, without a gap, in all their locations. */
  public Set<String> streamingKnown() {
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

  /** Passes on the plans of the last 35 days' jobs, oldest first. */
  public void forEachPlan(Consumer<QueryPlan> action) {
    try (ResultIterator<StageOfJob> rows =
        handle.select(Sql.file("catalog/plans")).mapTo(StageOfJob.class).iterator()) {
      PeekingIterator<StageOfJob> stages = Iterators.peekingIterator(rows);
      while (stages.hasNext()) {
        StageOfJob first = requireNonNull(stages.next());
        List<PlanStage> plan = new ArrayList<>(List.of(first.stage()));
        while (stages.hasNext() && requireNonNull(stages.peek()).position() > 0) {
          plan.add(requireNonNull(stages.next()).stage());
        }
        String fingerprint = new Fingerprint(first.fingerprint()).toString();
        action.accept(new QueryPlan(first.jobId(), fingerprint, first.endedAt(), plan));
      }
    }
  }
}
