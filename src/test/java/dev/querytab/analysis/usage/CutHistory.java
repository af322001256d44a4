package dev.querytab.analysis.usage;

import static dev.querytab.Fixtures.TIB;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.Fixtures;
import dev.querytab.Fixtures.Export;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/**
 * A random history across the end of June, cut into files of which some are lost. It works out what
 * the rest cost without any of the product's code.
 */
final class CutHistory {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final BigDecimal PER_TIB = new BigDecimal("6.25");
  private static final BigDecimal PER_RESERVED_HOUR = new BigDecimal("6");

  /** A reserved job uses one slot-hour. */
  private static final BigDecimal PER_RESERVED_JOB = new BigDecimal("0.06");

  private static final BigDecimal PER_GIB_MONTH = new BigDecimal("0.02");

  private record Run(String project, Instant end, String team, int tib, boolean reserved) {
    Export export() {
      Export job =
          Fixtures.job(project + end.getEpochSecond())
              .with("project_id", project)
              .at(end.toString())
              .labels("team=" + team)
              .billed(tib * TIB);
      return reserved ? job.reserved("ENTERPRISE", 3_600_000L) : job;
    }
  }

  final Period period;
  final boolean statesSpans;
  final List<Object[]> files = new ArrayList<>();

  private final Random random;
  private final List<Run> kept = new ArrayList<>();
  private final List<Run> lost = new ArrayList<>();
  private final List<Run> unlabelled = new ArrayList<>();

  /** Apart, so that a seed's history is the same with labels or without. */
  private final Random columns;

  private final Map<String, RangeSet<Instant>> exported = new HashMap<>();
  private final RangeSet<Instant> billed = TreeRangeSet.create();
  private final LocalDate snapshot;
  private final long gib;

  CutHistory(long seed) {
    random = new Random(seed);
    columns = new Random(~seed);
    ZoneId zone = ZoneId.of(pick("America/Los_Angeles", "UTC", "Asia/Tokyo"));
    period = new Period(LocalDate.parse("2026-06-22"), LocalDate.parse("2026-07-07"), zone);
    statesSpans = random.nextBoolean();
    boolean reserves = random.nextBoolean();
    List<Run> shop = runs("shop", 10, reserves);
    List<Run> lab = runs("lab", 40, false);
    if (random.nextBoolean()) {
      export(Stream.concat(shop.stream(), lab.stream()).toList());
    } else {
      export(shop);
      export(lab);
    }
    if (reserves) {
      for (Range<Instant> piece : keptPieces()) {
        Instant from = piece.lowerEndpoint().truncatedTo(ChronoUnit.HOURS);
        Instant until = piece.upperEndpoint().truncatedTo(ChronoUnit.HOURS);
        billed.add(Range.closedOpen(from, until));
        files.add(Exports.reservation(from, until));
      }
    }
    snapshot = period.from().plusDays(random.nextInt(10));
    gib = 100L + random.nextInt(9000);
    files.add(
        new Object[] {
          Fixtures.storage("sales", "LOGICAL", gib, 1).with("exported_at", snapshot + "T12:00:00Z")
        });
    Collections.shuffle(files, random);
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private List<Run> runs(String project, int minute, boolean reserves) {
    Duration step = HOUR.multipliedBy(2 + random.nextInt(3));
    return Stream.iterate(
            period.start().plusSeconds(60L * minute), period.end()::isAfter, at -> at.plus(step))
        .map(
            at ->
                new Run(
                    project,
                    at,
                    pick("growth", "risk"),
                    1 + random.nextInt(3),
                    reserves && random.nextBoolean()))
        .toList();
  }

  /** Three pieces of two days or more, of which one is lost half of the time. */
  private List<Range<Instant>> keptPieces() {
    int fourDays = (int) Duration.ofDays(4).toSeconds();
    Instant first = period.start().plus(Duration.ofDays(3)).plusSeconds(random.nextInt(fourDays));
    Instant second = period.end().minus(Duration.ofDays(3)).minusSeconds(random.nextInt(fourDays));
    List<Range<Instant>> pieces =
        new ArrayList<>(
            List.of(
                Range.closedOpen(period.start(), first),
                Range.closedOpen(first, second),
                Range.closedOpen(second, period.end())));
    if (random.nextBoolean()) {
      pieces.remove(random.nextInt(3));
    }
    return pieces;
  }

  private void export(List<Run> runs) {
    for (Range<Instant> piece : keptPieces()) {
      List<Run> inside = runs.stream().filter(run -> piece.contains(run.end())).toList();
      kept.addAll(inside);
      inside.forEach(
          run -> exported.computeIfAbsent(run.project(), key -> TreeRangeSet.create()).add(piece));
      List<Export> jobs = inside.stream().map(Run::export).toList();
      if (columns.nextInt(4) == 0) {
        jobs.forEach(job -> job.without("labels"));
        unlabelled.addAll(inside);
      }
      files.add(
          statesSpans
              ? Exports.stated(jobs, piece.lowerEndpoint(), piece.upperEndpoint())
              : jobs.toArray());
    }
    runs.stream().filter(run -> !kept.contains(run)).forEach(lost::add);
  }

  /** Whether the files have every job of the day, and all of its bill. */
  boolean isWhole(LocalDate day) {
    Range<Instant> time = period.day(day).range();
    return (billed.isEmpty() || billed.encloses(time))
        && (statesSpans
            ? exported.values().stream().allMatch(times -> times.encloses(time))
            : lost.stream().noneMatch(run -> time.contains(run.end())));
  }

  /** How many of these days' jobs came without labels. */
  long unlabelled(Period days) {
    return unlabelled.stream().filter(run -> days.range().contains(run.end())).count();
  }

  /** How many of these days' jobs the files show to be a team's. */
  long jobsOf(String team, Period days) {
    return kept.stream()
        .filter(
            run ->
                run.team().equals(team)
                    && days.range().contains(run.end())
                    && !unlabelled.contains(run))
        .count();
  }

  /** Whether the files say anything of these days. */
  boolean isSeen(Period days) {
    Range<Instant> time = days.range();
    return billed.intersects(time)
        || (statesSpans
            ? exported.values().stream().anyMatch(times -> times.intersects(time))
            : kept.stream().anyMatch(run -> time.contains(run.end())));
  }

  /** Of what the files hold; null if they say nothing of these days, or have nothing and a gap. */
  BigDecimal compute(Period days) {
    long hours =
        billed.subRangeSet(days.range()).asRanges().stream()
            .mapToLong(
                time -> Duration.between(time.lowerEndpoint(), time.upperEndpoint()).toHours())
            .sum();
    boolean empty = hours == 0 && kept.stream().noneMatch(run -> days.range().contains(run.end()));
    return !isSeen(days) || (empty && days.days().stream().noneMatch(this::isWhole))
        ? null
        : kept.stream()
            .filter(run -> days.range().contains(run.end()))
            .map(this::costBesideTheBill)
            .reduce(PER_RESERVED_HOUR.multiply(BigDecimal.valueOf(hours)), BigDecimal::add);
  }

  private BigDecimal costBesideTheBill(Run run) {
    if (!run.reserved()) {
      return PER_TIB.multiply(BigDecimal.valueOf(run.tib()));
    }
    return billed.contains(run.end()) ? BigDecimal.ZERO : PER_RESERVED_JOB;
  }

  /** The last day that any file tells of. */
  LocalDate lastDay() {
    LocalDate last =
        Collections.max(period.days().stream().filter(day -> isSeen(period.day(day))).toList());
    return snapshot.isAfter(last.plusDays(1)) ? snapshot : last;
  }

  /** For some days of one month. */
  BigDecimal storage(Period days) {
    return PER_GIB_MONTH
        .multiply(BigDecimal.valueOf(gib * days.length()))
        .divide(BigDecimal.valueOf(days.from().lengthOfMonth()), MathContext.DECIMAL128);
  }
}
