package dev.querytab.ingest.importer;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import dev.querytab.googlesql.text.Fingerprint;
import dev.querytab.googlesql.text.QueryReader;
import dev.querytab.ingest.rows.ExportColumn;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.StageRows;
import dev.querytab.model.catalog.JobStages;
import dev.querytab.model.facts.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the plans of each recent week's costliest jobs, in bounded memory. A plan is parsed only if
 * its job is among the costliest so far. Safe on many threads.
 */
final class CostliestPlans {
  /** Enough to span the 35 days that the store keeps. */
  private static final int WEEKS = 6;

  private record Entry(long fingerprint, long slotMs, JobStages plan) {}

  private static final Comparator<Entry> BY_COST =
      Comparator.comparingLong(Entry::slotMs).thenComparing(entry -> entry.plan().jobId());

  private final @Nullable String project;
  private final Supplier<QueryReader> reader = Suppliers.memoize(() -> new QueryReader(false));
  private final NavigableMap<Long, NavigableSet<Entry>> weeks = new TreeMap<>();

  CostliestPlans(@Nullable String project) {
    this.project = project;
  }

  void offer(Job job, ExportRow row) {
    if (!row.has(ExportColumn.JOB_STAGES)
        || !job.done()
        || job.slotMs() == null
        || job.slotMs() == 0) {
      return;
    }
    Instant endedAt = job.billedAt();
    if (!hasRoom(endedAt, job.slotMs())) {
      return;
    }
    Fingerprint fingerprint =
        job.query() != null
            ? reader.get().read(job.query()).fingerprint()
            : job.googleHash() != null ? Fingerprint.ofGoogleHash(job.googleHash()) : null;
    // The job's text may come from another file, so one without a fingerprint stands alone.
    long key = fingerprint == null ? Job.idHash(job.id()) : fingerprint.value();
    if (isCostlyForItsQuery(endedAt, key, job.slotMs())) {
      add(new Entry(key, job.slotMs(), StageRows.read(row, project, endedAt)));
    }
  }

  /** For a row that has only a job's id and stages. */
  void offer(ExportRow row, Instant savedAt) {
    JobStages plan = StageRows.read(row, project, savedAt);
    long slotMs =
        plan.stages().stream().mapToLong(stage -> requireNonNullElse(stage.slotMs(), 0L)).sum();
    add(new Entry(Job.idHash(plan.jobId()), slotMs, plan));
  }

  synchronized List<JobStages> plans() {
    return weeks.values().stream().flatMap(Set::stream).map(Entry::plan).toList();
  }

  private synchronized boolean hasRoom(Instant endedAt, long slotMs) {
    NavigableSet<Entry> kept = weeks.get(week(endedAt));
    return kept == null
        ? weeks.isEmpty() || week(endedAt) > weeks.lastKey() - WEEKS
        : kept.size() < JobStages.MAX_AT_ONCE || slotMs >= kept.first().slotMs();
  }

  private synchronized boolean isCostlyForItsQuery(Instant endedAt, long fingerprint, long slotMs) {
    List<Entry> sameQuery =
        sameQuery(weeks.getOrDefault(week(endedAt), Collections.emptyNavigableSet()), fingerprint);
    return sameQuery.size() < JobStages.MAX_PER_FINGERPRINT || slotMs >= sameQuery.get(0).slotMs();
  }

  private synchronized void add(Entry entry) {
    if (entry.plan().stages().isEmpty()) {
      return;
    }
    NavigableSet<Entry> kept =
        weeks.computeIfAbsent(week(entry.plan().endedBy()), week -> new TreeSet<>(BY_COST));
    kept.add(entry);
    List<Entry> sameQuery = sameQuery(kept, entry.fingerprint());
    if (sameQuery.size() > JobStages.MAX_PER_FINGERPRINT) {
      kept.remove(sameQuery.get(0));
    } else if (kept.size() > JobStages.MAX_AT_ONCE) {
      kept.remove(kept.first());
    }
    weeks.headMap(weeks.lastKey() - WEEKS, true).clear();
  }

  /** The kept plans of one fingerprint, cheapest first. */
  private static List<Entry> sameQuery(NavigableSet<Entry> kept, long fingerprint) {
    return kept.stream().filter(other -> other.fingerprint() == fingerprint).toList();
  }

  private static long week(Instant time) {
    return time.getEpochSecond() / Duration.ofDays(7).toSeconds();
  }
}
