package dev.querytab.ingest.collect;

import com.google.common.collect.Multimaps;
import com.google.common.collect.Range;
import dev.querytab.config.CollectSettings;
import dev.querytab.ingest.rows.DatasetOptionRows;
import dev.querytab.ingest.rows.ExportColumn;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.StorageRows;
import dev.querytab.ingest.rows.StorageUsageRows;
import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.DatasetModel;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.catalog.CatalogWriter;
import dev.querytab.store.sizes.StorageUsageWriter;
import dev.querytab.store.sizes.StorageWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Reads one source's table sizes, billing models and billable storage by day. */
record StorageCollection(Store store, ViewReader reader, CollectionSource source, Instant now) {
  record Dataset(String project, String dataset) {}

  private record Sizes(StorageWriter.Part part) implements Consumer<ExportRow> {
    @Override
    public void accept(ExportRow row) {
      part.add(StorageRows.table(row));
    }
  }

  private static final Duration USAGE_HISTORY = Duration.ofDays(90);

  /** How far back usage is read again. A day takes about three days to show in full. */
  private static final Duration USAGE_OVERLAP = Duration.ofDays(7);

  void usage() {
    Instant today = now.truncatedTo(ChronoUnit.DAYS);
    SettledTime settled = new SettledTime(store, source, SourceView.TABLE_STORAGE_USAGE_TIMELINE);
    Consumer<Range<Instant>> read =
        days -> {
          ViewQuery query = source.query(settled.view()).during("read", days);
          StorageUsageRows rows =
              reader.readInto(query, () -> new StorageUsageRows(null, source.location())).rows();
          StorageUsageWriter.write(store, now, rows.days());
          settled.add(days, today.minus(USAGE_OVERLAP));
        };
    Range<Instant> wanted =
        Range.closedOpen(today.minus(USAGE_HISTORY), today.plus(1, ChronoUnit.DAYS));
    CappedRead.eachInHalves(settled.gaps(wanted), ChronoUnit.DAYS, read);
  }

  void tables() {
    try (StorageWriter writer = new StorageWriter(store)) {
      Sizes sizes =
          reader
              .readInto(
                  source.query(SourceView.TABLE_STORAGE),
                  () -> new Sizes(writer.begin(now, source.onlyProject(), source.location(), true)))
              .rows();
      writer.commit(List.of(sizes.part()), transaction -> {});
    }
  }

  /**
   * The view exists only by project, so an organization takes a query for each. Projects that were
   * read earlier today are left out, so that only those that failed are tried again.
   */
  void models(CollectSettings settings) {
    List<Dataset> datasets =
        store.read(
            handle ->
                handle
                    .createQuery(Sql.file("ingest/collect/datasets"))
                    .bind("location", source.location())
                    .bind("project", source.onlyProject())
                    .bind("now", now)
                    .mapTo(Dataset.class)
                    .list());
    ForEach.inParallel(
        settings,
        Multimaps.index(datasets, Dataset::project).asMap().entrySet(),
        each -> models(each.getKey(), each.getValue().stream().map(Dataset::dataset).toList()));
  }

  /** An unreadable row leaves its dataset's model, or its options, unknown and not the default. */
  private void models(String project, List<String> datasets) {
    ViewQuery query = source.forProject(project).query(SourceView.SCHEMATA_OPTIONS);
    UnreadableRows unreadable = new UnreadableRows(query);
    Map<String, DatasetModel> models = new HashMap<>();
    datasets.forEach(
        dataset -> models.put(dataset, new DatasetModel(project, dataset, BillingModel.LOGICAL)));
    DatasetOptionRows optionRows = new DatasetOptionRows(project);
    Set<String> unknownOptions = new HashSet<>();
    for (ExportRow row : reader.readAll(query)) {
      String dataset = row.text(ExportColumn.TABLE_SCHEMA);
      if (!unreadable.offer(
          row,
          it -> StorageRows.model(it).ifPresent(model -> models.put(model.dataset(), model)))) {
        models.keySet().removeIf(name -> dataset == null || name.equals(dataset));
      } else if (!unreadable.offer(row, optionRows)) {
        unknownOptions.addAll(dataset == null ? datasets : List.of(dataset));
      }
    }
    unreadable.save(store, now);
    Map<String, DatasetOptions> options = new HashMap<>(optionRows.byName());
    datasets.stream()
        .filter(dataset -> !dataset.startsWith("_"))
        .forEach(dataset -> options.putIfAbsent(project + "." + dataset, DatasetOptions.NONE));
    unknownOptions.forEach(dataset -> options.remove(project + "." + dataset));
    CatalogWriter.Origin origin = new CatalogWriter.Origin(now, source.location(), project);
    try (StorageWriter writer = new StorageWriter(store)) {
      StorageWriter.Part part = writer.begin(now, project, source.location(), false);
      models.values().forEach(part::add);
      writer.commit(
          List.of(part), transaction -> new CatalogWriter(transaction).datasets(origin, options));
    }
  }
}
