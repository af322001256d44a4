package dev.querytab.ingest.collect;

import dev.querytab.config.Settings;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.store.Store;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Reads the optional views behind savings and the replay, each after those that it depends on. */
record MetadataCollection(
    Store store, Settings settings, CollectionLog attempts, List<CollectionSource> sources) {
  /** A view is left unread while the store lacks what chooses its projects, tables or jobs. */
  void run(CollectionSource source, ViewReader reader, Instant now) {
    DueViewReader reads = new DueViewReader(attempts, settings, source, reader.warehouse(), now);
    List<SourceView> due =
        source.views(settings.collect()).stream()
            .filter(view -> view.metadata() && attempts.isDue(source.name(), view, now))
            .toList();
    if (due.isEmpty()) {
      return;
    }
    CatalogCollection catalog = new CatalogCollection(store, reader, source, now);
    BiConsumer<SourceView, Runnable> read =
        (view, step) -> {
          if (due.contains(view)) {
            reads.ifDue(view, step);
          }
        };
    boolean hasSizes = attempts.lastSuccess(source, SourceView.TABLE_STORAGE) != null;
    if (hasSizes) {
      StorageCollection storage = new StorageCollection(store, reader, source);
      read.accept(SourceView.TABLE_STORAGE_USAGE_TIMELINE, () -> storage.usage(now));
    }
    if (source.organization() == null || hasSizes) {
      List<String> projects =
          catalog.projects().stream()
              .filter(
                  project -> source.organization() == null || !isListed(project, source.location()))
              .toList();
      BiConsumer<SourceView, Consumer<String>> readEach =
          (view, step) -> read.accept(view, () -> CatalogCollection.forEach(projects, step));
      readEach.accept(SourceView.COLUMNS, catalog::layouts);
      readEach.accept(SourceView.TABLE_OPTIONS, catalog::options);
      readEach.accept(
          SourceView.STREAMING_TIMELINE,
          project ->
              catalog.streaming(
                  project, SourceView.STREAMING_TIMELINE, StreamedDay.Api.INSERT_ALL));
      readEach.accept(
          SourceView.WRITE_API_TIMELINE,
          project ->
              catalog.streaming(
                  project, SourceView.WRITE_API_TIMELINE, StreamedDay.Api.STORAGE_WRITE));
      List<CatalogCollection.Table> tables = catalog.largestPartitioned(projects);
      if (!tables.isEmpty()
          || (hasSizes && attempts.lastSuccess(source, SourceView.COLUMNS) != null)) {
        readEach.accept(SourceView.PARTITIONS, project -> catalog.partitions(project, tables));
      }
    }
    ViewStatus jobs = attempts.last(source.name(), SourceView.JOBS);
    if (jobs != null && !jobs.failed()) {
      read.accept(
          SourceView.JOB_STAGES,
          () -> catalog.plans(attempts.lastSuccess(source, SourceView.JOB_STAGES)));
      read.accept(
          SourceView.JOBS_TIMELINE,
          () ->
              new TimelineCollection(store, reader, source, now)
                  .run(settings.collect().backfillDays()));
    }
  }

  private boolean isListed(String project, String location) {
    return sources.stream()
        .anyMatch(
            other -> project.equals(other.onlyProject()) && other.location().equals(location));
  }
}
