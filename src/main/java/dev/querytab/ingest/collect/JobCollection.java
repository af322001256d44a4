package dev.querytab.ingest.collect;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Range;
import dev.querytab.config.Settings;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.JobRows;
import dev.querytab.model.facts.Job;
import dev.querytab.model.facts.JobOrSum;
import dev.querytab.model.format.Formats;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.coverage.CollectedRanges;
import dev.querytab.store.jobs.JobBatch;
import dev.querytab.store.jobs.JobEnricher;
import dev.querytab.store.jobs.SummedHours;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings one source's jobs up to date. Each slice is stored with its span, so any can be the last.
 */
record JobCollection(
    Store store,
    JobEnricher intake,
    Settings settings,
    ViewReader reader,
    CollectionSource source,
    Consumer<String> progress) {
  private static final long MIN_BYTES_BILLED = 10L << 20;

  /**
   * Reads all that it can before it reports a failure, unless BigQuery is out of reach or the disk
   * is full.
   */
  void run(Instant now, @Nullable ViewStatus last) {
    ReadPlan plan =
        new ReadPlan(
            source.collected(
                store.read(
                    handle -> CollectedRanges.of(handle, source.onlyProject(), source.location()))),
            now);
    List<Range<Instant>> slices =
        inWholeHours(plan, plan.slices(settings.collect().backfillDays()));
    List<Range<Instant>> rechecks = inWholeHours(plan, plan.rechecks(unfinished(), slices));
    boolean backfill = slices.size() > 1 || last == null || last.succeededAt() == null;
    if (backfill && !slices.isEmpty()) {
      announce(slices);
    }
    boolean capped =
        last != null
            && last.problem() != null
            && last.problem().kind() == CollectionProblem.Kind.CAP_REACHED;
    RuntimeException firstFailure = null;
    AtomicLong jobs = new AtomicLong();
    List<Range<Instant>> windows = Stream.concat(slices.stream(), rechecks.stream()).toList();
    for (int index = 0; index < windows.size(); index++) {
      try {
        if (capped) {
          requireOneUnderCap(plan.unreadDays(windows.get(index)));
        }
        CappedRead.inHalves(
            windows.get(index),
            ChronoUnit.HOURS,
            created -> jobs.addAndGet(reader.retries().run(() -> read(created))));
      } catch (RuntimeException e) {
        firstFailure = requireNonNullElse(firstFailure, e);
        if (GoogleError.of(e).stopsTheRest()) {
          break;
        }
        continue;
      }
      if (backfill && index < slices.size()) {
        String reached =
            Formats.day(LocalDate.ofInstant(windows.get(index).lowerEndpoint(), settings.zone()));
        progress.accept(
            source.name()
                + ": slice "
                + (index + 1)
                + " of "
                + slices.size()
                + " read, back to "
                + reached
                + "; "
                + Formats.count(
                    jobs.get(), source.rollsUp(settings.collect()) ? "new row" : "new job")
                + " so far");
      }
    }
    if (firstFailure != null) {
      throw firstFailure;
    }
  }

  /** Or else the margin before a refused day would be read, and billed, at every collection. */
  private void requireOneUnderCap(List<Range<Instant>> days) {
    long most = 0;
    for (Range<Instant> day : days) {
      long bytes = reader.estimate(query(day));
      if (bytes <= settings.collect().maxBytesBilled()) {
        return;
      }
      most = Math.max(most, bytes);
    }
    reader.warehouse().requireUnderCap(most);
  }

  private ViewQuery query(Range<Instant> created) {
    return JobQuery.of(store, source, settings, created);
  }

  /** Sums are made and replaced by the hour, whichever mode replaces them. */
  private List<Range<Instant>> inWholeHours(ReadPlan plan, List<Range<Instant>> windows) {
    return windows.stream()
        .flatMap(
            window ->
                source.rollsUp(settings.collect()) || hasSums(window)
                    ? plan.wholeHours(window).stream()
                    : Stream.of(window))
        .toList();
  }

  private boolean hasSums(Range<Instant> window) {
    return store.read(
        handle ->
            SummedHours.during(
                handle,
                source.onlyProject(),
                source.location(),
                window.lowerEndpoint(),
                window.upperEndpoint()));
  }

  boolean foundJobs() {
    return store.read(
        handle ->
            handle
                .createQuery(Sql.file("ingest/collect/has-jobs"))
                .bind("location", source.location())
                .bind("project", source.onlyProject())
                .bind("ownLabel", Job.OWN_LABEL)
                .mapTo(boolean.class)
                .one());
  }

  /**
   * A dry run for each slice, since each is billed for whole days of the view and at least 10 MiB.
   */
  private void announce(List<Range<Instant>> slices) {
    long bytes = 0;
    for (Range<Instant> slice : slices) {
      bytes += Math.max(MIN_BYTES_BILLED, reader.estimate(query(slice)));
    }
    long hours =
        slices.stream()
            .mapToLong(
                slice -> Duration.between(slice.lowerEndpoint(), slice.upperEndpoint()).toHours())
            .sum();
    BigDecimal cost = settings.pricing().onDemand(source.location(), bytes);
    progress.accept(
        source.name()
            + ": reading "
            + Formats.count((hours + 23) / 24, "day")
            + " of jobs in "
            + Formats.count(slices.size(), "query")
            + ". A dry run puts that at up to "
            + Formats.bytes(bytes)
            + (cost == null
                ? ", of unknown cost, as this location has no price."
                : ", or " + settings.formats().money(cost) + " on demand."));
  }

  /** Returns the number of rows that were new to the store. */
  private long read(Range<Instant> created) {
    ViewQuery query = query(created);
    UnreadableRows unreadable = new UnreadableRows(query);
    Function<ExportRow, JobOrSum> parser =
        row ->
            unreadable
                .parse(row, JobRows::readWithSums)
                .orElseGet(() -> UnreadableJob.of(row, source, created.upperEndpoint()));
    try (JobBatch batch = new JobBatch(store, intake)) {
      reader
          .run(query)
          .forEach(rows -> batch.addWithSums(() -> rows.stream().map(parser).toList()));
      long added = batch.commit(reader.jobContext(query), source.span(created)).added();
      unreadable.save(store, reader.now());
      if (added > 0) {
        askForTextAgain(created.upperEndpoint());
      }
      return added;
    }
  }

  /** A slice that had failed arrives among times whose text counts as fetched. */
  private void askForTextAgain(Instant until) {
    store.write(
        handle ->
            handle
                .createUpdate(Sql.file("ingest/collect/ask-for-text-again"))
                .bind("location", source.location())
                .bind("project", source.onlyProject())
                .bind("until", until)
                .execute());
  }

  private List<Range<Instant>> unfinished() {
    return store.read(
        handle ->
            handle
                .createQuery(Sql.file("ingest/collect/unfinished"))
                .bind("location", source.location())
                .bind("project", source.onlyProject())
                .map((row, context) -> ReadPlan.window(row))
                .list());
  }
}
