package dev.querytab.app.demo;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.querytab.model.facts.Job;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Simulates BigQuery for a day: runs what it is given, keeps a result cache, and reports jobs. */
final class SimulatedDay {
  private static final long SEED = 20_240_229;
  private static final long MIB = 1L << 20;
  private static final int MAX_SLOTS_OF_A_JOB = 1200;
  private static final double MAX_SLOT_MS = 900 * 3_600_000.0;

  /**
   * A job that ran.
   *
   * @param comment its own, or its script's
   * @param labels likewise
   */
  record Ran(Run run, Job job, String comment, Map<String, String> labels) {}

  private record Result(
      Duration took, boolean cacheHit, @Nullable Long bytes, @Nullable Long slotMs) {}

  final LocalDate date;
  final Random random;
  final List<Ran> ran = new ArrayList<>();

  private final Warehouse warehouse;
  private final ZonedDateTime now;
  private final int daysAgo;
  private final Map<String, Instant> cachedAt = new HashMap<>();
  private final ListMultimap<String, Instant> writtenAt = ArrayListMultimap.create();

  /** Each day has its own seed, so it is alike whenever it is made. */
  SimulatedDay(Warehouse warehouse, ZonedDateTime now, int daysAgo) {
    this.warehouse = warehouse;
    this.now = now;
    this.daysAgo = daysAgo;
    this.date = now.toLocalDate().minusDays(daysAgo);
    this.random = new Random(new SplittableRandom(SEED + date.toEpochDay()).nextLong());
  }

  /** Spreads the minutes evenly over a day on which the clocks change. */
  Instant atMinute(double minute) {
    Instant start = date.atStartOfDay(now.getZone()).toInstant();
    Instant end = date.plusDays(1).atStartOfDay(now.getZone()).toInstant();
    return start.plusMillis(Math.round(Duration.between(start, end).toMillis() * minute / 1440));
  }

  /** The moment is counted from the start of today, so 5.6 is 09:36 six days ago. */
  boolean hasCome(double momentDaysAgo, Instant time) {
    return !time.isBefore(atMinute((daysAgo - momentDaysAgo) * 1440));
  }

  /** Returns when it ends. A table's writers must be run before its readers, for the cache. */
  Instant run(Run run, Instant due) {
    Placeholders placeholders = new Placeholders(random, date, run.values());
    Company.Client client = run.client();
    String id = placeholders.fill(client.jobId());
    String comment = client.comment() == null ? "" : placeholders.fill(client.comment()) + "\n";
    Map<String, String> labels = new TreeMap<>(client.labels());
    labels.putAll(run.labels());
    labels.replaceAll((key, value) -> placeholders.fill(value));
    Instant start = due.plusMillis(random.nextInt(3000));
    List<Job> jobs;
    if (run.steps().size() == 1) {
      Step step = run.steps().get(0);
      String sql = step.sql() == null ? null : comment + placeholders.fill(step.sql());
      jobs = List.of(job(run, id, null, start, labels, step, sql, execute(run, step, sql, start)));
    } else {
      jobs = script(run, id, start, labels, comment, placeholders);
    }
    Instant end = jobs.get(jobs.size() - 1).billedAt();
    if (end.isBefore(now.toInstant())) {
      jobs.forEach(job -> ran.add(new Ran(run, job, comment, labels)));
    }
    return end;
  }

  /** As in BigQuery, statements lack the script's comment and labels, and it sums their usage. */
  private List<Job> script(
      Run run,
      String id,
      Instant start,
      Map<String, String> labels,
      String comment,
      Placeholders placeholders) {
    List<Job> jobs = new ArrayList<>();
    String prefix = placeholders.fill("script_job_<<hex>><<hex>>_");
    StringBuilder text = new StringBuilder(comment);
    Instant at = start;
    long bytes = 0;
    long slotMs = 0;
    for (Step step : run.steps()) {
      String sql = placeholders.fill(requireNonNull(step.sql()));
      text.append(sql).append(";\n\n");
      if (!sql.startsWith("declare")) {
        Result result = scan(run, step);
        jobs.add(job(run, prefix + jobs.size(), id, at, Map.of(), step, sql, result));
        at = at.plus(result.took());
        bytes += requireNonNull(result.bytes());
        slotMs += requireNonNull(result.slotMs());
      }
    }
    Step whole = new Step(null, "SCRIPT", List.of(), null, 0, false);
    Result result = new Result(Duration.between(start, at), false, bytes, slotMs);
    jobs.add(job(run, id, null, start, labels, whole, text.toString(), result));
    return jobs;
  }

  private Result execute(Run run, Step step, @Nullable String sql, Instant at) {
    if (sql == null) {
      return new Result(Duration.ofSeconds(20 + random.nextInt(60)), false, null, 90_000L);
    }
    if (run.outcome() == Run.Outcome.MISTYPED) {
      return new Result(Duration.ofMillis(90), false, null, null);
    }
    if (step.cacheable() && run.outcome() == Run.Outcome.DONE) {
      String key = run.client().account() + sql;
      Instant cached = cachedAt.get(key);
      if (cached != null
          && step.reads().stream()
              .flatMap(table -> writtenAt.get(table).stream())
              .noneMatch(written -> written.isAfter(cached) && written.isBefore(at))) {
        return new Result(Duration.ofMillis(120), true, 0L, null);
      }
      cachedAt.put(key, at);
    }
    return scan(run, step);
  }

  /** Each piece of work has its own appetite for slots: on demand, 15 to 100 slot hours a TiB. */
  private Result scan(Run run, Step step) {
    if (step.reads().isEmpty()) {
      return new Result(Duration.ofMillis(300), false, 0L, 0L);
    }
    double mib =
        step.gib() * 1024 * warehouse.growth(step.reads(), daysAgo) * random.nextDouble(0.98, 1.02);
    double slotMs =
        mib * (50 + Math.floorMod(run.work().hashCode(), 300)) * random.nextDouble(0.85, 1.15);
    slotMs = Math.min(slotMs, MAX_SLOT_MS);
    double slots = Math.min(MAX_SLOTS_OF_A_JOB, 10 + Math.sqrt(mib));
    if (CompanyReservation.serves(run.client().project())) {
      // The work that needs the most slots was put there.
      slotMs *= 2;
    }
    Duration took = Duration.ofMillis(600 + (long) (slotMs / slots));
    return new Result(took, false, Math.max(10, (long) Math.ceil(mib)) * MIB, (long) slotMs);
  }

  private Job job(
      Run run,
      String id,
      @Nullable String parent,
      Instant at,
      Map<String, String> labels,
      Step step,
      @Nullable String sql,
      Result result) {
    Instant end = at.plus(result.took());
    boolean script = "SCRIPT".equals(step.type());
    boolean mistyped = run.outcome() == Run.Outcome.MISTYPED;
    boolean cancelled = run.outcome() == Run.Outcome.CANCELLED;
    boolean reserved = CompanyReservation.serves(run.client().project()) && !script;
    if (step.writes() != null) {
      writtenAt.put(step.writes(), end);
    }
    return new Job(
        run.client().project(),
        Demo.LOCATION,
        id,
        parent,
        true,
        at,
        at.plusMillis(40),
        end,
        run.client().account(),
        sql == null ? "LOAD" : "QUERY",
        step.type(),
        (sql == null || script) ? null : result.cacheHit(),
        result.bytes(),
        result.bytes(),
        result.slotMs(),
        sql == null ? "default-pipeline" : reserved ? CompanyReservation.ID : null,
        reserved ? "ENTERPRISE" : null,
        mistyped ? "invalidQuery" : cancelled ? "stopped" : null,
        mistyped
            ? "Unrecognized name: net_revenue at [1:8]"
            : cancelled ? "Job execution was cancelled: User requested cancellation" : null,
        labels,
        result.cacheHit() || mistyped ? List.of() : step.reads(),
        step.writes(),
        sql,
        Job.Details.NONE);
  }
}
