package dev.querytab.collect;

import dev.querytab.catalog.StreamedDay;
import dev.querytab.config.Settings;
import dev.querytab.store.Store;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Reads the optional views behind savings and the replay, each after those that it depends on. */
record MetadataCollection(Store store, Settings settings, Attempts attempts, List<Source> sources) {
  /** A view is left unread while the store lacks what chooses its projects, tables or jobs. */
  void run(Source source, ViewReader reader, Instant now) {
    ViewReads reads = new ViewReads(attempts, settings, source, reader.warehouse(), now);
    List<View> due =
        source.views(settings.collect()).stream()
            .filter(view -> view.metadata() && attempts.isDue(source.name(), view, now))
            .toList();
    if (due.isEmpty()) {
      return;
    }
    CatalogCollection catalog = new CatalogCollection(store, reader, source, now);
    BiConsumer<View, Runnable> read =
        (view, step) -> {
          if (due.contains(view)) {
            reads.ifDue(view, step);
          }
        };
    boolean hasSizes = attempts.lastSuccess(source, View.TABLE_STORAGE) != null;
    if (hasSizes) {
      StorageCollection storage = new StorageCollection(store, reader, source);
      read.accept(View.TABLE_STORAGE_USAGE_TIMELINE, () -> storage.usage(now));
    }
    if (source.organization() == null || hasSizes) {
      List<String> projects =
          catalog.projects().stream()
              .filter(
                  project -> source.organization() == null || !isListed(project, source.location()))
              .toList();
      BiConsumer<View, Consumer<String>> readEach =
          (view, step) -> read.accept(view, () -> CatalogCollection.forEach(projects, step));
      readEach.accept(View.COLUMNS, catalog::layouts);
      readEach.accept(View.TABLE_OPTIONS, catalog::options);
      readEach.accept(
          View.STREAMING_TIMELINE,
          project ->
              catalog.streaming(project, View.STREAMING_TIMELINE, StreamedDay.Api.INSERT_ALL));
      readEach.accept(
          View.WRITE_API_TIMELINE,
          project ->
              catalog.streaming(project, View.WRITE_API_TIMELINE, StreamedDay.Api.STORAGE_WRITE));
      List<CatalogCollection.Table> tables = catalog.largestPartitioned(projects);
      if (!tables.isEmpty() || (hasSizes && attempts.lastSuccess(source, View.COLUMNS) != null)) {
        readEach.accept(View.PARTITIONS, project -> catalog.partitions(project, tables));
      }
    }
    ViewStatus jobs = attempts.last(source.name(), View.JOBS);
    if (jobs != null && !jobs.failed()) {
      read.accept(
          View.JOB_STAGES, () -> catalog.plans(attempts.lastSuccess(source, View.JOB_STAGES)));
      read.accept(
          View.JOBS_TIMELINE,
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
