package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNull;

import dev.querytab.googlesql.text.Fingerprint;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Json;
import dev.querytab.store.Sql;
import dev.querytab.store.StagingTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBReadableVector;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Reads each {@link JobGroup} from the store once, and numbers it. Equal strings, maps and lists
 * are interned, since there may be millions of groups.
 */
final class JobGroupReader {
  /** What the groups that are merged into one coarse group have in common. */
  private record Caveats(
      BillingClass billing, boolean locationAssumed, List<Dimension.Kind> lacking) {}

  /** One row of groups.sql. */
  private record Row(DuckDBDataChunkReader chunk, long index) {
    DuckDBReadableVector column(GroupColumn column) {
      return chunk.vector(column.position());
    }

    int integer(GroupColumn column) {
      return column(column).getInt(index);
    }

    @Nullable String text(GroupColumn column) {
      return text(column.position());
    }

    @Nullable String text(int position) {
      return chunk.vector(position).isNull(index) ? null : chunk.vector(position).getString(index);
    }
  }

  private final List<JobGroup> groups = new ArrayList<>();
  private final List<Integer> standIns = new ArrayList<>();
  private final Map<Long, Integer> numbers = new HashMap<>();
  private final Map<List<Object>, Integer> idle = new HashMap<>();
  private final Map<Caveats, Integer> firstWithCaveats = new HashMap<>();
  private final Map<String, String> texts = new HashMap<>();
  private final Map<String, Map<String, String>> labelSets = new HashMap<>();
  private final Map<String, List<String>> tableLists = new HashMap<>();
  private final Map<JobGroup.Query, JobGroup.Query> queries = new HashMap<>();
  private final Map<Map<Dimension.Kind, String>, Map<Dimension.Kind, String>> sqlValueSets =
      new HashMap<>();

  List<JobGroup> all() {
    return List.copyOf(groups);
  }

  int[] standIns() {
    return standIns.stream().mapToInt(Integer::intValue).toArray();
  }

  int number(long hash) {
    return requireNonNull(numbers.get(hash));
  }

  /** The group that represents this one in coarse sums: the first with the same {@link Caveats}. */
  int standIn(int group) {
    return standIns.get(group);
  }

  /** Reads the groups of the temporary table "cells" that are not yet known. */
  void readNew(Handle handle, StoreSummary summary) {
    Sql.runScript(handle, "analysis/usage/new-groups");
    List<long[]> wanted = new ArrayList<>();
    Sql.forEachChunk(
        handle,
        "analysis/usage/cell-groups",
        chunk -> {
          for (long row = 0; row < chunk.rowCount(); row++) {
            if (!numbers.containsKey(chunk.vector(0).getLong(row))) {
              wanted.add(new long[] {chunk.vector(0).getLong(row), chunk.vector(1).getLong(row)});
            }
          }
        });
    StagingTable.fill(
        handle,
        "new_groups",
        "read the usage",
        wanted,
        (row, ids) -> row.append(ids[0]).append(ids[1]));
    Sql.forEachChunk(
        handle,
        "analysis/usage/groups",
        GroupColumn.selected(),
        chunk -> {
          DuckDBReadableVector hashes = chunk.vector(chunk.columnCount() - 1);
          for (long row = 0; row < chunk.rowCount(); row++) {
            numbers.put(hashes.getLong(row), add(read(new Row(chunk, row), summary)));
          }
        });
  }

  private JobGroup read(Row row, StoreSummary summary) {
    String labels = row.text(GroupColumn.LABELS);
    String tables = row.text(GroupColumn.TABLES_READ);
    Map<Dimension.Kind, String> sqlValues = new EnumMap<>(Dimension.Kind.class);
    for (Dimension.Kind kind : JobGroup.READ_BY_SQL) {
      String value = row.text(GroupColumn.positionOf(kind));
      if (value != null) {
        sqlValues.put(kind, value);
      }
    }
    return new JobGroup(
        summary
            .rateTable()
            .of(
                summary.billingClass(row.integer(GroupColumn.BILLING_CLASS)).facts(),
                row.integer(GroupColumn.PRICE_EPOCH),
                RateTable.Share.of(row.integer(GroupColumn.SHARE))),
        intern(row.text(GroupColumn.PROJECT)),
        row.column(GroupColumn.LOCATION_ASSUMED).getBoolean(row.index),
        intern(row.text(GroupColumn.USER)),
        labels == null
            ? null
            : labelSets.computeIfAbsent(labels, json -> Map.copyOf(Json.readMap(json))),
        tables == null
            ? null
            : tableLists.computeIfAbsent(
                tables, json -> Json.readList(json).stream().map(this::intern).toList()),
        intern(row.text(GroupColumn.DESTINATION)),
        query(row),
        intern(row.text(GroupColumn.TOOL)),
        intern(row.text(GroupColumn.CACHE_MISS)),
        sqlValueSets.computeIfAbsent(Map.copyOf(sqlValues), Function.identity()));
  }

  private JobGroup.@Nullable Query query(Row row) {
    if (row.column(GroupColumn.FINGERPRINT).isNull(row.index)) {
      return null;
    }
    return queries.computeIfAbsent(
        new JobGroup.Query(
            new Fingerprint(row.column(GroupColumn.FINGERPRINT).getLong(row.index)).toString(),
            intern(row.text(GroupColumn.QUERY_NAME)),
            intern(row.text(GroupColumn.CACHE_CULPRIT))),
        Function.identity());
  }

  /** The group of a pool's idle slots. */
  int idle(PoolHour hour, StoreSummary summary) {
    return idle.computeIfAbsent(
        List.of(hour.pool().location(), hour.share()),
        key -> add(JobGroup.idle(summary.rateTable().idle(hour.pool().location(), hour.share()))));
  }

  private int add(JobGroup group) {
    int number = groups.size();
    groups.add(group);
    standIns.add(
        firstWithCaveats.computeIfAbsent(
            new Caveats(
                group.billing(),
                group.locationAssumed(),
                Arrays.stream(Dimension.Kind.values()).filter(group::lacks).toList()),
            caveats -> number));
    return number;
  }

  private @Nullable String intern(@Nullable String text) {
    return text == null ? null : texts.computeIfAbsent(text, Function.identity());
  }
}
