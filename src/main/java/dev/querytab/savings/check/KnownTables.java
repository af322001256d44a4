package dev.querytab.savings.check;

import com.google.common.base.Suppliers;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.googlesql.lint.TableLayouts;
import dev.querytab.model.catalog.PartitionMonth;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.store.catalog.CatalogReader;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The stored layouts, sizes and partitions of the tables that one query names. */
final class KnownTables implements TableLayouts {
  /** Cloud Logging's view of a log bucket, which COLUMNS does not show as partitioned. */
  private static final TableLayout ALL_LOGS = new TableLayout(List.of(), "timestamp", List.of());

  private record Known(String name, @Nullable Long bytes) {}

  private final Map<String, Known> byWrittenName = new HashMap<>();
  private final Map<String, TableLayout> layouts;
  private final Supplier<Map<String, List<PartitionMonth>>> partitions;

  /** The project is the one in which the text would run, if that is known. */
  KnownTables(ReadSession session, Collection<String> written, @Nullable String project) {
    LocalDate firstDay =
        session
            .handle()
            .select("SELECT coalesce(max(day) - 31, DATE '1970-01-01') FROM storage_snapshots")
            .mapTo(LocalDate.class)
            .one();
    List<Known> candidates =
        session
            .query("savings/check/tables")
            .bindArray("names", String.class, written)
            .bind("firstDay", firstDay)
            .mapTo(Known.class)
            .list();
    for (String name : written) {
      resolve(name, project, candidates).ifPresent(table -> byWrittenName.put(name, table));
    }
    List<String> names = byWrittenName.values().stream().map(Known::name).toList();
    CatalogReader catalog = new CatalogReader(session.handle());
    layouts = names.isEmpty() ? Map.of() : catalog.layouts(names);
    partitions = Suppliers.memoize(() -> catalog.partitions(names));
  }

  /** A name without its project stands for the one table that it could be. */
  private static Optional<Known> resolve(
      String written, @Nullable String project, List<Known> candidates) {
    List<Known> matches =
        candidates.stream()
            .filter(
                table ->
                    project == null
                        ? written.indexOf('.') == written.lastIndexOf('.')
                            && written.contains(".")
                            && table.name().endsWith("." + written)
                        : table.name().equals(project + "." + written))
            .toList();
    return candidates.stream()
        .filter(table -> table.name().equals(written))
        .findFirst()
        .or(() -> matches.size() == 1 ? Optional.of(matches.get(0)) : Optional.empty());
  }

  @Override
  public @Nullable TableLayout of(String written) {
    return written.endsWith("._AllLogs")
        ? ALL_LOGS
        : find(written).map(table -> layouts.get(table.name())).orElse(null);
  }

  @Override
  public @Nullable LocalDate firstDay(String written) {
    return find(written)
        .map(table -> partitions.get().get(table.name()))
        .map(months -> months.get(0).month().atDay(1))
        .orElse(null);
  }

  /** In logical bytes, summed for a wildcard; null if unknown. */
  @Nullable Long size(String written) {
    return find(written).map(Known::bytes).orElse(null);
  }

  private Optional<Known> find(String written) {
    return Optional.ofNullable(byWrittenName.get(written));
  }
}
