package dev.querytab.alerting.detect;

import dev.querytab.Fixtures;
import dev.querytab.model.time.Period;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A made-up company's jobs. Its size and rhythm come from the seed, and the odd seeds have
 * incidents.
 */
final class SimulatedHistory {
  static final LocalDate FIRST = LocalDate.parse("2026-01-12");
  static final int DAYS = 120;

  enum Rhythm {
    FLAT,
    MONDAY_PEAK,
    MONTH_END_BATCH,
    GROWTH,
    ALL_THREE
  }

  /** The kinds of incident, each with the time within which it must be reported. */
  enum IncidentKind {
    HUGE_JOB(1),
    NEW_DASHBOARD(6),
    HEAVIER_HOURLY_JOB(6),
    NEW_DAILY_JOB(72),
    BUSY_USER(12);

    final Duration deadline;

    IncidentKind(int hours) {
      deadline = Duration.ofHours(hours);
    }
  }

  /** An incident. An alert counts as reporting it if the alert names its table. */
  record Incident(IncidentKind kind, Instant start, String table) {}

  final List<Fixtures.Export> jobs = new ArrayList<>();
  final List<Incident> incidents = new ArrayList<>();

  private final Random random;
  private final Rhythm rhythm;
  private final double dollarsADay;
  private final int people;

  SimulatedHistory(int seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
    rhythm = Rhythm.values()[seed % Rhythm.values().length];
    dollarsADay = 10 * Math.pow(500, random.nextDouble());
    people = 3 + random.nextInt(25);
    double[] nightly = shares(4 + random.nextInt(12));
    for (int day = 0; day < DAYS; day++) {
      usualDay(day, nightly);
    }
    if (seed % 2 == 1) {
      List<IncidentKind> troubles = new ArrayList<>(List.of(IncidentKind.values()));
      Collections.shuffle(troubles, random);
      for (int index = 0; index < troubles.size(); index++) {
        plant(troubles.get(index), 14 + 20 * index + random.nextInt(14));
      }
    }
  }

  /**
   * Hourly jobs make a fifth of the spend, nightly ones half, and people the rest, with a heavy
   * tail.
   */
  private void usualDay(int day, double[] nightly) {
    LocalDate date = FIRST.plusDays(day);
    double level = level(day);
    double peak = has(Rhythm.MONDAY_PEAK) && date.getDayOfWeek() == DayOfWeek.MONDAY ? 3 : 1;
    for (int hour = 0; hour < 24; hour++) {
      run(at(day, hour + 0.1), "etl", "data", "hourly_load", level * 0.2 / 24 * noise(0.15));
    }
    for (int job = 0; job < nightly.length; job++) {
      run(
          at(day, 2 + job * 0.2),
          "etl",
          "data",
          "nightly_" + job,
          level * 0.5 * nightly[job] * noise(0.2) * (job % 2 == 0 ? peak : 1));
    }
    double presence = date.getDayOfWeek().getValue() > 5 ? 0.1 : 1;
    for (int query = 0; query < 2 * people * peak * presence; query++) {
      run(
          at(day, between(8, 18)),
          "person" + random.nextInt(people),
          "analysis",
          "adhoc_" + random.nextInt(300),
          level * 0.3 / (2 * people) * noise(1.2));
    }
    if (has(Rhythm.MONTH_END_BATCH) && date.getDayOfMonth() == date.lengthOfMonth()) {
      for (int job = 0; job < 3; job++) {
        run(at(day, 20 + job), "finance", "data", "month_end_" + job, level * 0.7 * noise(0.15));
      }
    }
  }

  private void plant(IncidentKind kind, int day) {
    double level = level(day);
    double hour = between(0, 14);
    String table =
        kind == IncidentKind.HEAVIER_HOURLY_JOB ? "hourly_load" : "planted_" + incidents.size();
    String person = "person" + random.nextInt(people);
    incidents.add(new Incident(kind, at(day, hour), table));
    double share = between(0.2, 1);
    switch (kind) {
      case HUGE_JOB -> run(at(day, hour), person, "analysis", table, level * between(1, 5));
      case NEW_DASHBOARD -> {
        int aDay = List.of(24, 96, 288).get(random.nextInt(3));
        for (int index = 0; index < 3 * aDay; index++) {
          run(
              at(day, hour + 24.0 * index / aDay),
              "dashboards",
              "analysis",
              table,
              level * share / aDay * noise(0.1));
        }
      }
      case HEAVIER_HOURLY_JOB -> {
        for (int index = 0; index < 72; index++) {
          run(at(day, hour + index), "etl", "data", table, level * (0.3 + share) / 24 * noise(0.1));
        }
      }
      case NEW_DAILY_JOB -> {
        for (int index = 0; index < 5; index++) {
          run(at(day + index, hour), "etl", "data", table, level * share * noise(0.1));
        }
      }
      case BUSY_USER -> {
        double total = level * between(1, 3);
        for (int index = 0; index < 40; index++) {
          run(
              at(day, hour + between(0, 8)),
              person,
              "analysis",
              table + "_" + index,
              total / 40 * noise(0.5));
        }
      }
    }
  }

  private void run(Instant end, String user, String project, String table, double dollars) {
    jobs.add(
        Fixtures.job("job" + jobs.size())
            .with("project_id", project)
            .at(end.toString())
            .by(user + "@example.com")
            .sql("SELECT * FROM sales." + table)
            .reads(table)
            .billed((long) (dollars / 6.25 * Fixtures.TIB)));
  }

  private double level(int day) {
    return dollarsADay * (has(Rhythm.GROWTH) ? Math.pow(1.01, day) : 1);
  }

  private boolean has(Rhythm one) {
    return rhythm == one || rhythm == Rhythm.ALL_THREE;
  }

  private static Instant at(int day, double hour) {
    return FIRST
        .plusDays(day)
        .atStartOfDay(Period.INVOICE_ZONE)
        .toInstant()
        .plusSeconds((long) (hour * 3600));
  }

  private double between(double low, double high) {
    return low + (high - low) * random.nextDouble();
  }

  /** Log-normal, with a mean of one. */
  private double noise(double sigma) {
    return Math.exp(sigma * random.nextGaussian() - sigma * sigma / 2);
  }

  private double[] shares(int count) {
    double[] weights = IntStream.range(0, count).mapToDouble(each -> noise(1)).toArray();
    double sum = Arrays.stream(weights).sum();
    return Arrays.stream(weights).map(weight -> weight / sum).toArray();
  }
}
