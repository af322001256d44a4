package dev.querytab.savings.check;

import dev.querytab.analysis.usage.Memo;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.googlesql.lint.TableLayouts;
import dev.querytab.googlesql.lint.TablesByName;
import dev.querytab.model.catalog.Catalog;
import dev.querytab.model.catalog.PartitionMonth;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.savings.evidence.RuleInputs;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stored layouts, sizes and partitions of tables, by the names that a query uses. */
final class KnownTables implements TableLayouts {
  private static final Memo<Index> INDEX = new Memo<>(Memo.Lifetime.UNTIL_NEW_FACTS);

  /** Cloud Logging's view of a log bucket, which COLUMNS does not show as partitioned. */
  private static final TableLayout ALL_LOGS = new TableLayout(List.of(), "timestamp", List.of());

  private final Index index;
  private final @Nullable String project;

  /** Cached until new facts are stored. */
  private record Index(
      TablesByName<TableLayout> layouts,
      TablesByName<Long> sizes,
      Map<String, List<PartitionMonth>> partitions,
      Set<String> projects) {
    static Index read(ReadSession session, Catalog catalog) {
      Map<String, Long> sizes =
          session
              .query("savings/check/table-sizes")
              .map((row, context) -> Map.entry(row.getString("name"), row.getLong("bytes")))
              .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Math::max));
      Set<String> projects =
          Stream.concat(catalog.layouts().keySet().stream(), sizes.keySet().stream())
              .map(table -> table.replaceFirst("[^.]*\\.[^.]*$", ""))
              .collect(Collectors.toSet());
      return new Index(
          new TablesByName<>(catalog.layouts()),
          new TablesByName<>(sizes),
          catalog.partitions(),
          projects);
    }

    boolean has(String name) {
      return !layouts.matching(name).isEmpty() || !sizes.matching(name).isEmpty();
    }
  }

  /** The project is the one in which the text would run, if that is known. */
  KnownTables(ReadSession session, @Nullable String project) {
    this.index = INDEX.get(session, () -> Index.read(session, RuleInputs.catalog(session)));
    this.project = project;
  }

  @Override
  public @Nullable TableLayout of(String written) {
    return written.endsWith("._AllLogs")
        ? ALL_LOGS
        : TablesByName.layout(index.layouts(), resolve(written));
  }

  @Override
  public @Nullable LocalDate firstDay(String written) {
    List<PartitionMonth> months = index.partitions().getOrDefault(resolve(written), List.of());
    return months.isEmpty() ? null : months.get(0).month().atDay(1);
  }

  /** In logical bytes, summed for a wildcard; null if unknown. */
  @Nullable Long size(String written) {
    return index.sizes().matching(resolve(written)).stream().reduce(Long::sum).orElse(null);
  }

  /** A name without its project stands for the one table that it could be. */
  private String resolve(String written) {
    if (index.has(written) || !written.contains(".")) {
      return written;
    }
    if (project != null) {
      return project + "." + written;
    }
    List<String> matches =
        index.projects().stream().map(prefix -> prefix + written).filter(index::has).toList();
    return matches.size() == 1 ? matches.get(0) : written;
  }
}
