package dev.querytab.app.demo;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.facts.Edition;
import dev.querytab.model.facts.Job;
import dev.querytab.model.facts.ReservationPeriod;
import dev.querytab.store.capacity.CapacityFacts;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the company's one reservation is billed. Like Google's, its autoscaler holds slots a little
 * longer than it must.
 */
final class CompanyReservation {
  static final String ID = "acme-admin:US.batch";
  static final String PROJECT = "acme-batch";
  static final int MAX_SLOTS = 1500;

  private static final String ADMIN = "acme-admin";
  private static final int BASELINE = 50;
  private static final int STEP = 50;
  private static final int LINGERS_SECONDS = 4;

  private final Map<Instant, Long> autoscaled = new HashMap<>();

  static boolean serves(String project) {
    return project.equals(PROJECT);
  }

  /** Its jobs never overlap. Those that ran elsewhere are passed over. */
  void add(Job job) {
    if (!ID.equals(job.reservation())) {
      return;
    }
    Instant at = requireNonNull(job.startedAt());
    double used =
        (double) requireNonNull(job.slotMs()) / Duration.between(at, job.billedAt()).toMillis();
    long slots = Math.max(0, (long) Math.ceil(used / STEP) * STEP - BASELINE);
    Instant end = job.billedAt().plusSeconds(LINGERS_SECONDS);
    while (at.isBefore(end)) {
      Instant hour = at.truncatedTo(ChronoUnit.HOURS);
      Instant next = Comparators.min(end, hour.plus(Duration.ofHours(1)));
      autoscaled.merge(hour, slots * Duration.between(at, next).toSeconds(), Long::sum);
      at = next;
    }
  }

  CapacityFacts facts(Instant from, Instant until) {
    Instant start = from.truncatedTo(ChronoUnit.HOURS);
    Instant end = until.truncatedTo(ChronoUnit.MINUTES);
    List<ReservationPeriod> periods =
        Stream.iterate(start, end::isAfter, hour -> hour.plus(Duration.ofHours(1)))
            .map(
                hour ->
                    new ReservationPeriod(
                        ID,
                        ADMIN,
                        Demo.LOCATION,
                        Edition.ENTERPRISE,
                        hour,
                        (int) Math.min(60, Duration.between(hour, end).toMinutes()),
                        BASELINE,
                        autoscaled.getOrDefault(hour, 0L),
                        MAX_SLOTS))
            .toList();
    return new CapacityFacts(
        periods,
        List.of(),
        List.of(),
        Stream.of(CapacityRange.Kind.RESERVATIONS, CapacityRange.Kind.COMMITMENTS)
            .map(kind -> new CapacityRange(kind, ADMIN, Demo.LOCATION, start, end))
            .toList());
  }
}
