package dev.querytab.collect;

import dev.querytab.catalog.DatasetOptions;
import dev.querytab.ledger.BillingModel;
import dev.querytab.ledger.DatasetModel;
import dev.querytab.ledger.InputException;
import dev.querytab.ledger.TableStorage;
import dev.querytab.rows.DatasetOptionRows;
import dev.querytab.rows.Row;
import dev.querytab.rows.StorageRows;
import dev.querytab.rows.StorageUsageRows;
import dev.querytab.store.CatalogWriter;
import dev.querytab.store.Sql;
import dev.querytab.store.StorageUsageWriter;
import dev.querytab.store.StorageWriter;
import dev.querytab.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads one source's table sizes, billing models and billable storage by day. */
record StorageCollection(Store store, Warehouse warehouse, Retries retries, Source source) {
  private static final Duration USAGE_HISTORY = Duration.ofDays(90);

  /** A day takes about three to show in full. */
  private static final Duration USAGE_OVERLAP = Duration.ofDays(7);

  void usage(Instant now, @Nullable Instant lastSuccess) {
    Instant oldest = now.minus(USAGE_HISTORY);
    Instant from =
        lastSuccess == null
            ? oldest
            : Collections.max(List.of(oldest, lastSuccess.minus(USAGE_OVERLAP)));
    StorageUsageRows rows =
        warehouse.readInto(
            () -> new StorageUsageRows(null, source.location()),
            retries,
            source,
            source.sql(View.TABLE_STORAGE_USAGE_TIMELINE),
            Map.of("read_from", Warehouse.timestamp(from)));
    StorageUsageWriter.write(store, now, rows.days());
  }

  void tables(Instant now) {
    List<TableStorage> tables =
        read(source, View.TABLE_STORAGE).stream().map(StorageRows::table).toList();
    StorageWriter.write(
        store,
        List.of(
            new StorageWriter.Snapshot(
                now, source.onlyProject(), source.location(), true, tables, List.of())));
  }

  /**
   * The view is by project, so an organization takes a query for each. One failing stops no other.
   */
  void models(Instant now, Parallel parallel) {
    parallel.forEach(
        datasets(now).entrySet(), project -> models(now, project.getKey(), project.getValue()));
  }

  private void models(Instant now, String project, List<String> datasets) {
    Map<String, DatasetModel> models = new HashMap<>();
    datasets.forEach(
        dataset -> models.put(dataset, new DatasetModel(project, dataset, BillingModel.LOGICAL)));
    List<Row> rows = read(source.forProject(project), View.SCHEMATA_OPTIONS);
    rows.forEach(
        row -> StorageRows.model(row).ifPresent(model -> models.put(model.dataset(), model)));
    CatalogWriter.write(
        store,
        writer -> {
          writer.sizes(
              new StorageWriter.Snapshot(
                  now, project, source.location(), false, List.of(), List.copyOf(models.values())));
          writer.datasets(
              new CatalogWriter.Origin(now, source.location(), project),
              options(project, datasets, rows));
        });
  }

  /**
   * A value that we cannot read leaves the options unknown, and must not cost us the billing
   * models.
   */
  private static Map<String, DatasetOptions> options(
      String project, List<String> datasets, List<Row> rows) {
    DatasetOptionRows set = new DatasetOptionRows(project);
    try {
      rows.forEach(set);
    } catch (InputException e) {
      return Map.of();
    }
    Map<String, DatasetOptions> options = new HashMap<>(set.byName());
    datasets.stream()
        .filter(dataset -> !dataset.startsWith("_"))
        .forEach(dataset -> options.putIfAbsent(project + "." + dataset, DatasetOptions.NONE));
    return options;
  }

  /**
   * By project. Those read earlier today are left out, so that one failing project is all that is
   * retried.
   */
  private Map<String, List<String>> datasets(Instant now) {
    return store.read(
        handle ->
            handle
                .createQuery(Sql.file("collect/datasets"))
                .bind("location", source.location())
                .bind("project", source.onlyProject())
                .bind("now", now)
                .map(
                    (row, context) -> Map.entry(row.getString("project"), row.getString("dataset")))
                .collect(
                    Collectors.groupingBy(
                        Map.Entry::getKey,
                        TreeMap::new,
                        Collectors.mapping(Map.Entry::getValue, Collectors.toList()))));
  }

  private List<Row> read(Source from, View view) {
    return retries.run(
        () -> {
          List<Row> rows = new ArrayList<>();
          warehouse.read(from, from.sql(view), Map.of(), rows::addAll);
          return rows;
        });
  }
}
