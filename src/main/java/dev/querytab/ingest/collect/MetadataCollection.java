package dev.querytab.ingest.collect;

import dev.querytab.config.CollectSettings;
import dev.querytab.store.Store;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Reads the views that collect.savings-metadata turns on, each after those that it depends on. */
record MetadataCollection(Store store, CollectSettings settings, CollectionLog log) {
  /** Skips a view while the store lacks the sizes or jobs that decide what to ask of that view. */
  void run(CollectionSource source, ViewReader reader, Instant now) {
    List<SourceView> due =
        source.views(settings).stream()
            .filter(view -> view.metadata() && log.isDue(source.name(), view, now))
            .toList();
    if (due.isEmpty()) {
      return;
    }
    DueViewReader reads = new DueViewReader(log, source, reader.client(), now);
    BiConsumer<SourceView, Runnable> read =
        (view, step) -> {
          if (due.contains(view)) {
            reads.ifDue(view, step);
          }
        };
    CatalogCollection catalog = new CatalogCollection(store, reader, source, now);
    boolean hasSizes = log.lastSuccess(source.name(), SourceView.TABLE_STORAGE) != null;
    if (hasSizes) {
      StorageCollection storage = new StorageCollection(store, reader, source, now);
      read.accept(SourceView.TABLE_STORAGE_USAGE_TIMELINE, storage::usage);
    }
    if (source.organization() == null || hasSizes) {
      List<String> projects = new ArrayList<>(catalog.projects());
      if (source.organization() != null) {
        // A project that is a source of its own is read as that.
        CollectionSource.all(settings).stream()
            .filter(other -> other.location().equals(source.location()))
            .forEach(other -> projects.remove(other.onlyProject()));
      }
      BiConsumer<SourceView, Consumer<String>> readEach =
          (view, step) -> read.accept(view, () -> ForEach.inTurn(projects, step));
      readEach.accept(SourceView.COLUMNS, catalog::layouts);
      readEach.accept(SourceView.TABLE_OPTIONS, catalog::options);
      for (SourceView view :
          List.of(SourceView.STREAMING_TIMELINE, SourceView.WRITE_API_TIMELINE)) {
        readEach.accept(view, project -> catalog.streaming(project, view));
      }
      List<CatalogCollection.Table> tables = catalog.largestPartitioned(projects);
      if (!tables.isEmpty()
          || (hasSizes && log.lastSuccess(source.name(), SourceView.COLUMNS) != null)) {
        readEach.accept(SourceView.PARTITIONS, project -> catalog.partitions(project, tables));
      }
    }
    ViewStatus jobs = log.last(source.name(), SourceView.JOBS);
    if (jobs != null && !jobs.failed()) {
      Instant lastPlans = log.lastSuccess(source.name(), SourceView.JOB_STAGES);
      read.accept(SourceView.JOB_STAGES, () -> catalog.plans(lastPlans));
      TimelineCollection timeline = new TimelineCollection(store, reader, source, now);
      read.accept(SourceView.JOBS_TIMELINE, () -> timeline.run(settings.backfillDays()));
    }
  }
}
