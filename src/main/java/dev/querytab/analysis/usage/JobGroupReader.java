package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNull;

import dev.querytab.googlesql.text.Fingerprint;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Json;
import dev.querytab.store.Sql;
import dev.querytab.store.StoreException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBDataChunkReader;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the groups that cells refer to, reading each from the store once. Equal parts are shared.
 */
final class JobGroupReader {

  private record Caveats(
      BillingClass billing, boolean locationAssumed, List<Dimension.Kind> lacking) {}

  private final List<JobGroup> groups = new ArrayList<>();
  private final List<Integer> standIns = new ArrayList<>();
  private final Map<Long, Integer> numbers = new HashMap<>();
  private final Map<List<Object>, Integer> idle = new HashMap<>();
  private final Map<Caveats, Integer> firstWithCaveats = new HashMap<>();
  private final Map<String, String> texts = new HashMap<>();
  private final Map<String, Map<String, String>> labelSets = new HashMap<>();
  private final Map<String, List<String>> tableLists = new HashMap<>();
  private final Map<JobGroup.Query, JobGroup.Query> queries = new HashMap<>();

  List<JobGroup> all() {
    return List.copyOf(groups);
  }

  int[] standIns() {
    return standIns.stream().mapToInt(Integer::intValue).toArray();
  }

  int number(long hash) {
    return requireNonNull(numbers.get(hash));
  }

  /** The first group with the same billing class and caveats. */
  int standIn(int group) {
    return standIns.get(group);
  }

  /** Reads those of the table "cells" that are new. */
  void readNew(Handle handle, StoreSummary summary) {
    Sql.runScript(handle, "analysis/usage/new-profiles");
    List<long[]> wanted = new ArrayList<>();
    Sql.forEachChunk(
        handle,
        "analysis/usage/cell-profiles",
        chunk -> {
          for (long row = 0; row < chunk.rowCount(); row++) {
            if (!numbers.containsKey(chunk.vector(0).getLong(row))) {
              wanted.add(new long[] {chunk.vector(0).getLong(row), chunk.vector(1).getLong(row)});
            }
          }
        });
    try (DuckDBAppender table = Sql.appender(handle, "new_profiles")) {
      for (long[] group : wanted) {
        table.beginRow().append(group[0]).append(group[1]).endRow();
      }
      table.flush();
    } catch (SQLException e) {
      throw new StoreException("Cannot read the usage: " + e.getMessage(), e);
    }
    Sql.forEachChunk(
        handle,
        "analysis/usage/profiles",
        chunk -> LongStream.range(0, chunk.rowCount()).forEach(row -> read(chunk, row, summary)));
  }

  /** Columns are in the order of usage/profiles.sql. */
  private void read(DuckDBDataChunkReader chunk, long row, StoreSummary summary) {
    BillingClass billing =
        summary
            .tariff()
            .of(
                summary.billingClass(chunk.vector(1).getInt(row)).facts(),
                chunk.vector(14).getInt(row),
                RateTable.Share.of(chunk.vector(15).getInt(row)));
    String labels = text(chunk, 5, row);
    JobGroup.Query query =
        chunk.vector(8).isNull(row)
            ? null
            : new JobGroup.Query(
                new Fingerprint(chunk.vector(8).getLong(row)).toString(),
                text(chunk, 9, row),
                text(chunk, 10, row));
    JobGroup group =
        new JobGroup(
            billing,
            text(chunk, 2, row),
            chunk.vector(3).getBoolean(row),
            text(chunk, 4, row),
            labels == null
                ? null
                : labelSets.computeIfAbsent(labels, json -> Map.copyOf(Json.readMap(json))),
            chunk.vector(6).isNull(row)
                ? null
                : tableLists.computeIfAbsent(
                    chunk.vector(6).getString(row),
                    json -> Json.readList(json).stream().map(this::shared).toList()),
            text(chunk, 7, row),
            query == null ? null : queries.computeIfAbsent(query, Function.identity()),
            text(chunk, 11, row),
            text(chunk, 12, row),
            text(chunk, 13, row));
    numbers.put(chunk.vector(0).getLong(row), add(group));
  }

  /** The group of a pool's idle slots. */
  int idle(PoolHour hour, StoreSummary summary) {
    return idle.computeIfAbsent(
        List.of(hour.pool().location(), hour.share()),
        key -> add(JobGroup.idle(summary.tariff().idle(hour.pool().location(), hour.share()))));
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

  private @Nullable String text(DuckDBDataChunkReader chunk, int column, long row) {
    return chunk.vector(column).isNull(row) ? null : shared(chunk.vector(column).getString(row));
  }

  private String shared(String text) {
    return texts.computeIfAbsent(text, Function.identity());
  }
}
