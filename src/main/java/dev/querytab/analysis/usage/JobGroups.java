package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Lists;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Json;
import dev.querytab.store.ResultRow;
import dev.querytab.store.Sql;
import java.time.Instant;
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
    List<Key<String>> keys =
        Stream.concat(DIMENSIONS.stream(), labelKeys.stream().map(Dimension::label))
            .map(usage::key)
            .toList();
    List<String> values = Lists.transform(keys, Key::sql);
    // Single jobs are kept apart from summed rows, whose mean would hide a job that stands out.
    this.hash =
        Key.number(
            "hash(kind, tool, cache_miss, tables_hash, summed, %s) >> 1"
                .formatted(String.join(", ", values)));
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

  /** In a fixed order, which does not depend on when they ran. */
  public Collection<JobGroup> groups() {
    return groups.values();
  }

  /** The sums of each group over the whole time. */
  public List<GroupSums> sums() {
    Map<Long, JobSums> sums = new HashMap<>();
    usage.forEachCell((cell, some) -> sums.put(cell.get(hash), some), hash);
    return groups.entrySet().stream()
        .map(group -> new GroupSums(group.getValue(), requireNonNull(sums.get(group.getKey()))))
        .toList();
  }

  /** In order of time. Each group is always the same object. */
  public void forEachQuarterHour(BiConsumer<Instant, GroupSums> visitor) {
    usage.forEachCell(
        (cell, sums) ->
            visitor.accept(
                cell.get(Key.QUARTER_HOUR),
                new GroupSums(requireNonNull(groups.get(cell.get(hash))), sums)),
        Key.QUARTER_HOUR,
        hash);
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
