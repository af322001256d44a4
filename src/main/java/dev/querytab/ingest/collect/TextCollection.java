package dev.querytab.ingest.collect;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.config.CollectSettings;
import dev.querytab.config.Settings;
import dev.querytab.ingest.rows.JobRows;
import dev.querytab.model.facts.ProjectId;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.coverage.CollectedRange;
import dev.querytab.store.jobs.JobBatch;
import dev.querytab.store.jobs.JobEnricher;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the SQL text that an organization's view and the hourly sums come without, from the view
 * of each project that the stored jobs name. It affects no total.
 */
record TextCollection(Store store, JobEnricher intake, Settings settings, Instant now) {
  private static final Duration REFUSAL_WAIT = Duration.ofDays(1);

  /** Keeps a request far below Google's 10 MB. */
  private static final int MAX_IDS = 10_000;

  private record Wanted(
      CollectionSource project, ViewReader reader, List<Range<Instant>> windows) {}

  void run(Map<CollectionSource, ViewReader> reachable, ParallelProjects parallel) {
    List<CollectionSource> textless =
        reachable.keySet().stream()
            .filter(source -> source.organization() != null || source.rollsUp(settings.collect()))
            .toList();
    List<Wanted> wanted = new ArrayList<>();
    for (String location : textless.stream().map(CollectionSource::location).distinct().toList()) {
      Map<@Nullable String, CollectionSource> byProject = new HashMap<>();
      textless.stream()
          .filter(source -> source.location().equals(location))
          .forEach(source -> byProject.put(source.onlyProject(), source));
      CollectionSource organization = byProject.get(null);
      windows(location)
          .forEach(
              (project, windows) -> {
                CollectionSource through = byProject.getOrDefault(project, organization);
                if (through != null) {
                  wanted.add(
                      new Wanted(
                          new CollectionSource(
                              CollectedRange.Scope.PROJECT,
                              project,
                              location,
                              through.runIn(),
                              null),
                          requireNonNull(reachable.get(through)),
                          windows));
                }
              });
    }
    parallel.forEach(wanted, this::fetch);
  }

  /** By project, newest first. */
  private Map<String, List<Range<Instant>>> windows(String location) {
    return store.read(
        handle ->
            handle
                .createQuery(Sql.file("ingest/collect/wanting-text"))
                .bind("location", location)
                .bind("oldest", now.minus(Duration.ofDays(CollectSettings.HISTORY_DAYS)))
                .bind("triedBefore", now.minus(settings.collect().scale().textInterval()))
                .bind("refusedBefore", now.minus(REFUSAL_WAIT))
                .map((row, context) -> Map.entry(row.getString("project"), ReadPlan.window(row)))
                .collect(
                    Collectors.groupingBy(
                        Map.Entry::getKey,
                        TreeMap::new,
                        Collectors.mapping(Map.Entry::getValue, Collectors.toList()))));
  }

  private void fetch(Wanted wanted) {
    CollectionSource source = wanted.project();
    TextSource outcome = attempt(wanted, source);
    Instant oldest = TreeRangeSet.create(wanted.windows()).span().lowerEndpoint();
    store.write(handle -> outcome.save(handle, oldest, now));
  }

  private TextSource attempt(Wanted wanted, CollectionSource source) {
    try {
      // The id goes into SQL as an identifier, and may have come from an imported file.
      ProjectId.parse(source.project());
      for (Range<Instant> window : wanted.windows()) {
        CappedRead.inHalves(
            window, ChronoUnit.HOURS, created -> read(source, wanted.reader(), created));
      }
      return new TextSource(source.project(), source.location(), false, null);
    } catch (RuntimeException e) {
      CollectionProblem problem =
          ErrorDiagnosis.of(
                  source, SourceView.JOBS, wanted.reader().warehouse(), settings.collect())
              .explain(GoogleError.of(e), () -> null);
      boolean refused = problem.kind() == CollectionProblem.Kind.MISSING_ROLE;
      return new TextSource(
          source.project(),
          source.location(),
          refused,
          refused ? "The account may not list its jobs." : problem.summary());
    }
  }

  private void read(CollectionSource source, ViewReader reader, Range<Instant> created) {
    if (!source.rollsUp(settings.collect())) {
      reader
          .retries()
          .run(Executors.callable(() -> addText(reader, source.query(SourceView.JOBS), created)));
      return;
    }
    List<String> ids = ids(source, created);
    if (!ids.isEmpty()) {
      ViewQuery query = source.query(SourceView.JOBS, "job-texts").with("job_ids", ids);
      reader.retries().run(Executors.callable(() -> addText(reader, query, created)));
    }
  }

  /** An unreadable row was counted with the jobs, and here only stays without its text. */
  private void addText(ViewReader reader, ViewQuery query, Range<Instant> created) {
    UnreadableRows skipped = new UnreadableRows(query);
    try (JobBatch batch = new JobBatch(store, intake)) {
      reader
          .run(query.during("created", created))
          .forEach(
              rows ->
                  batch.add(
                      () ->
                          rows.stream()
                              .flatMap(row -> skipped.parse(row, JobRows::read).stream())
                              .toList()));
      batch.commitToKnown(reader.jobContext(query), created.lowerEndpoint());
    }
  }

  private List<String> ids(CollectionSource source, Range<Instant> created) {
    return store.read(
        handle ->
            handle
                .createQuery(Sql.file("ingest/collect/ids-wanting-text"))
                .bind("project", source.project())
                .bind("location", source.location())
                .bind("from", created.lowerEndpoint())
                .bind("until", created.upperEndpoint())
                .bind("jobs", MAX_IDS)
                .mapTo(String.class)
                .list());
  }
}
