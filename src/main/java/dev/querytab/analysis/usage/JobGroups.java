package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Json;
import dev.querytab.store.ResultRow;
import dev.querytab.store.Sql;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * A usage as job groups in memory. Each query that runs only once is a group of its own, so narrow
 * the usage to a bounded number of queries first.
 */
public final class JobGroups {
  private static final List<Dimension> DIMENSIONS = Dimension.singleValued();

  // The columns of groups.sql. The values of the dimensions, then of the labels, follow these.
  private static final int HASH = 0;
  private static final int KIND = 1;
  private static final int TOOL = 2;
  private static final int CACHE_MISS = 3;
  private static final int TABLES = 4;
  private static final int QUERY_NAME = 5;
  private static final int CACHE_CULPRIT = 6;
  private static final int FIRST_VALUE = 7;

  private final Usage usage;
  private final List<String> labelKeys;
  private final Key<Long> hash;
  private final Map<Long, JobGroup> groups = new LinkedHashMap<>();
  private final Interner<Object> shared = Interners.newStrongInterner();

  JobGroups(Usage usage, UsageRows rows, ReadSession session) {
    this.usage = usage;
    this.labelKeys = session.layout().labelsWithFewValues();
    List<Key<String>> keys = values(session);
    this.hash = key(session);
    String sql =
        Sql.filled(
            "analysis/usage/groups",
            Map.of(
                "<hash>", hash.sql(),
                "<rows>", rows.jobs(),
                "<time>", rows.time(),
                "<values>", Key.selectList(keys),
                "<order>", Key.aliases(keys),
                "<query_names>", ValueNames.queryNamesSql()));
    session.forEachRow(sql, row -> groups.put(row.number(HASH), read(row, keys, session)));
  }

  /** Has a value for each group. */
  public static Key<Long> key(ReadSession session) {
    return Key.number(
        "hash(kind, tool, cache_miss, tables_hash, %s) >> 1"
            .formatted(String.join(", ", Lists.transform(values(session), Key::sql))));
  }

  private static List<Key<String>> values(ReadSession session) {
    return Stream.concat(
            DIMENSIONS.stream(),
            session.layout().labelsWithFewValues().stream().map(Dimension::label))
        .map(session::key)
        .toList();
  }

  /** In a fixed order, which does not depend on when they ran. */
  public Collection<JobGroup> groups() {
    return groups.values();
  }

  /** Like {@link Usage#forEachCell}, for each group. A group is always the same object. */
  public void forEachCell(BiConsumer<Key.Values, GroupSums> visitor, Key<?>... keys) {
    usage.forEachCell(
        (cell, sums) ->
            visitor.accept(cell, new GroupSums(requireNonNull(groups.get(cell.get(hash))), sums)),
        ObjectArrays.concat(keys, hash));
  }

  private JobGroup read(ResultRow row, List<Key<String>> keys, ReadSession session) {
    JobKind kind = session.kind(row.number(KIND));
    Map<Dimension.Kind, String> values = new EnumMap<>(Dimension.Kind.class);
    Map<String, String> labels = new HashMap<>();
    for (int index = 0; index < keys.size(); index++) {
      String value = keys.get(index).read(row, FIRST_VALUE + index);
      if (value != null && index < DIMENSIONS.size()) {
        values.put(DIMENSIONS.get(index).kind(), share(value));
      } else if (value != null && !kind.isIdle()) {
        labels.put(labelKeys.get(index - DIMENSIONS.size()), value);
      }
    }
    String fingerprint = values.get(Dimension.Kind.FINGERPRINT);
    return new JobGroup(
        kind,
        values,
        kind.gaps().contains(JobKind.Gap.LABELS) ? null : share(Map.copyOf(labels)),
        kind.gaps().contains(JobKind.Gap.TABLES)
            ? null
            : share(List.copyOf(Json.readList(requireNonNullElse(row.text(TABLES), "[]")))),
        fingerprint == null
            ? null
            : share(
                new JobGroup.Query(
                    fingerprint,
                    ValueNames.ofQuery(fingerprint, row.text(QUERY_NAME)),
                    row.text(CACHE_CULPRIT))),
        row.text(TOOL),
        row.text(CACHE_MISS));
  }

  @SuppressWarnings("unchecked") // An equal value has the same type.
  private <T> T share(T value) {
    return (T) shared.intern(value);
  }
}
