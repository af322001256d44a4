package dev.querytab.app.demo;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.facts.Job;
import dev.querytab.model.time.Period;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Simulates BigQuery for the shop: runs what is due, keeps a result cache, and reports jobs. */
final class JobSimulator {
  private static final Pattern TABLE = Pattern.compile("`(" + Shop.WAREHOUSE + "\\.[^`]+)`");
  private static final Pattern UNCACHEABLE =
      Pattern.compile("CURRENT_|TEMP FUNCTION|\\*`|INFORMATION_SCHEMA");
  private static final Pattern VERB =
      Pattern.compile("^(CREATE OR REPLACE MODEL|CREATE(?! TEMP)|MERGE|DELETE|INSERT|UPDATE|CALL)");
  private static final long MIB = 1L << 20;
  private static final double DAILY_GROWTH = 0.001;

  /** What a job did. */
  private record Result(
      Duration took,
      boolean cacheHit,
      @Nullable Long bytes,
      @Nullable Long slotMs,
      @Nullable String errorReason,
      @Nullable String error) {
    /** A job that ran and succeeded. */
    Result(Duration took, @Nullable Long bytes, @Nullable Long slotMs) {
      this(took, false, bytes, slotMs, null, null);
    }
  }

  private final Shop shop;
  private final Period period;
  private final Instant now;
  private final Map<String, Instant> cachedAt = new HashMap<>();
  private final Map<String, Instant> writtenAt = new HashMap<>();

  final List<Job> reservedJobs = new ArrayList<>();

  /** The newest job of each piece of work that has a fault in its stages. */
  final Map<Shop.Stages, Job> faultyJobs = new EnumMap<>(Shop.Stages.class);

  JobSimulator(Shop shop, Period period, Instant now) {
    this.shop = shop;
    this.period = period;
    this.now = now;
  }

  /** Days must be asked for in order. Each has its own seed, so it is alike whenever it is made. */
  List<Job> jobs(LocalDate day) {
    Random random = new Random(new SplittableRandom(Demo.SEED + day.toEpochDay()).nextLong());
    List<Job> jobs = new ArrayList<>();
    for (ShopSchedule.Run run : new ShopSchedule(period).runs(shop, day, random)) {
      List<Job> made = new Execution(run, day, random).jobs();
      if (made.stream().allMatch(job -> requireNonNull(job.endedAt()).isBefore(now))) {
        jobs.addAll(made);
        if (run.client().reserved()) {
          made.stream().filter(job -> job.slotMs() != null).forEach(reservedJobs::add);
        }
        if (run.work().stages() != null) {
          faultyJobs.put(run.work().stages(), made.get(0));
        }
      }
    }
    cachedAt.values().removeIf(at -> at.isBefore(period.day(day).start()));
    return jobs;
  }

  /** One run of one piece of work. */
  private final class Execution {
    private final ShopSchedule.Run run;
    private final Shop.Work work;
    private final Random random;
    private final String user;
    private final Placeholders placeholders;
    private final double mib;

    Execution(ShopSchedule.Run run, LocalDate day, Random random) {
      this.run = run;
      this.work = run.work();
      this.random = random;
      // Squaring makes the first users the busiest.
      List<String> users = run.client().users();
      this.user = users.get((int) (Math.pow(random.nextDouble(), 2) * users.size()));
      this.placeholders = new Placeholders(random, day, run.at(), work.name(), user);
      double growth =
          work.startsDaysAgo() != null
              ? 1
              : 1 - DAILY_GROWTH * ChronoUnit.DAYS.between(day, period.to());
      double scatter = work.perWeekday() > 0 ? Math.exp(random.nextGaussian() * 0.3) : 1;
      this.mib =
          work.mib()
              * growth
              * scatter
              * (run.change() == null ? 1 : Math.max(1, run.change().heavier()));
    }

    List<Job> jobs() {
      String id = placeholders.fill(run.client().jobId());
      Map<String, String> labels = new TreeMap<>(run.client().labels());
      labels.putAll(work.labels());
      labels.replaceAll((key, value) -> placeholders.fill(value));
      String comment =
          run.change() != null && run.change().comment() != null
              ? run.change().comment()
              : run.client().comment();
      String opening = comment == null ? "" : placeholders.fill(comment) + "\n";
      if (!work.script().isEmpty()) {
        return script(id, labels, opening);
      }
      if (work.sql() == null) {
        Duration took = Duration.ofSeconds(5 + random.nextInt(20));
        Result loaded = new Result(took, null, 2_000L + random.nextInt(9_000));
        return List.of(job(id, null, run.at(), labels, null, null, loaded));
      }
      String sql = placeholders.fill(work.sql()).strip();
      Result result = execute(opening, sql, mib);
      return List.of(job(id, null, run.at(), labels, opening + sql, statementType(sql), result));
    }

    /** As in BigQuery, statements lack the script's comment and labels, and it sums their usage. */
    private List<Job> script(String id, Map<String, String> labels, String opening) {
      List<Job> jobs = new ArrayList<>();
      List<String> statements =
          work.script().stream().map(sql -> placeholders.fill(sql).strip()).toList();
      String prefix = placeholders.fill("script_job_<<hex>><<hex>>_");
      Instant at = run.at();
      long bytes = 0;
      long slotMs = 0;
      for (String sql : statements) {
        Result result = scan(mib / statements.size());
        jobs.add(job(prefix + jobs.size(), id, at, Map.of(), sql, statementType(sql), result));
        at = at.plus(result.took());
        bytes += requireNonNull(result.bytes());
        slotMs += requireNonNull(result.slotMs());
      }
      Result whole = new Result(Duration.between(run.at(), at), bytes, slotMs);
      String text = opening + String.join(";\n\n", statements) + ";";
      jobs.add(job(id, null, run.at(), labels, text, "SCRIPT", whole));
      return jobs;
    }

    private Result execute(String opening, String sql, double size) {
      double luck = random.nextDouble();
      if (luck < run.client().failures() / 8 + work.cancelled()) {
        Result part = scan(work.cancelled() > 0 ? size : size * 3);
        return new Result(
            part.took(),
            false,
            part.bytes(),
            part.slotMs(),
            "stopped",
            "Job execution was cancelled: User requested cancellation");
      }
      if (luck < run.client().failures()) {
        return new Result(
            Duration.ofMillis(90),
            false,
            null,
            null,
            "invalidQuery",
            placeholders.fill("Unrecognized name: <<net_revenue|country_code|order_ts>> at [3:5]"));
      }
      if (statementType(sql).equals("SELECT")
          && work.writes() == null
          && work.reads().isEmpty()
          && !work.rowSecurity()
          && !UNCACHEABLE.matcher(sql).find()) {
        String key = user + opening + sql;
        Instant cached = cachedAt.get(key);
        if (cached != null
            && cached.isAfter(run.at().minus(Duration.ofDays(1)))
            && tables(sql).stream().noneMatch(table -> changedSince(table, cached))) {
          return new Result(Duration.ofMillis(120), true, 0L, null, null, null);
        }
        cachedAt.put(key, run.at());
      }
      Result result = scan(size);
      return work.rowSecurity() ? new Result(result.took(), null, result.slotMs()) : result;
    }

    private boolean changedSince(String table, Instant then) {
      Instant written = writtenAt.get(table);
      return written != null && written.isAfter(then) && !written.isAfter(run.at());
    }

    private Result scan(double size) {
      long wholeMib = (long) Math.ceil(size);
      if (run.client().reserved()) {
        long millis = (long) (size * (9 + random.nextInt(4)));
        return new Result(Duration.ofMillis(40 + millis), wholeMib * MIB, millis * work.slots());
      }
      long slotMs = (long) (size * (18 + random.nextInt(14)));
      return new Result(Duration.ofMillis(400 + slotMs / 25), Math.max(10, wholeMib) * MIB, slotMs);
    }

    private Job job(
        String id,
        @Nullable String parent,
        Instant at,
        Map<String, String> labels,
        @Nullable String sql,
        @Nullable String statementType,
        Result result) {
      Instant end = at.plus(result.took());
      boolean script = "SCRIPT".equals(statementType);
      boolean ran = result.errorReason() == null && !result.cacheHit() && !script;
      String destination =
          work.writes() == null || script ? null : Shop.WAREHOUSE + "." + work.writes();
      if (destination != null && ran) {
        writtenAt.put(destination, end);
      }
      List<String> read = new ArrayList<>(ran && sql != null ? tables(sql) : List.of());
      if (ran) {
        work.reads().forEach(table -> read.add(Shop.WAREHOUSE + "." + table));
      }
      if (statementType != null && statementType.startsWith("CREATE")) {
        read.remove(destination);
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
          user,
          sql == null ? "LOAD" : "QUERY",
          statementType,
          (sql == null || script) ? null : result.cacheHit(),
          result.bytes(),
          result.bytes(),
          result.slotMs(),
          sql == null ? "default-pipeline" : run.client().reserved() ? ShopReservation.ID : null,
          run.client().reserved() ? "ENTERPRISE" : null,
          result.errorReason(),
          result.error(),
          labels,
          read,
          destination,
          sql,
          Job.Details.NONE);
    }
  }

  private static List<String> tables(String sql) {
    return TABLE.matcher(sql).results().map(match -> match.group(1)).distinct().sorted().toList();
  }

  private static String statementType(String sql) {
    Matcher verb =
        VERB.matcher(sql.substring(0, Math.min(30, sql.length())).toUpperCase(Locale.ROOT));
    if (!verb.find()) {
      return "SELECT";
    }
    return verb.group().endsWith("MODEL")
        ? "CREATE_MODEL"
        : verb.group().equals("CREATE") ? "CREATE_TABLE_AS_SELECT" : verb.group();
  }
}
