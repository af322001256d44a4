package dev.querytab.app.demo;

import static java.util.Objects.requireNonNull;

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
 * What the shop's one reservation is billed. Like Google's, its autoscaler holds slots a little
 * longer than it must.
 */
final class ShopReservation {
  static final String ID = "demo-shop-admin:US.science";
  private static final String ADMIN = "demo-shop-admin";
  private static final int MAX_SLOTS = 200;
  private static final int STEP = 50;
  private static final int LINGERS_SECONDS = 4;

  private ShopReservation() {}

  /** Its jobs never overlap. */
  static CapacityFacts of(List<Job> jobs, Instant from, Instant until) {
    Map<Instant, Long> billed = new HashMap<>();
    for (Job job : jobs) {
      long millis =
          Duration.between(requireNonNull(job.startedAt()), requireNonNull(job.endedAt()))
              .toMillis();
      long slots = (long) Math.ceil((double) requireNonNull(job.slotMs()) / millis / STEP) * STEP;
      billed.merge(
          job.startedAt().truncatedTo(ChronoUnit.HOURS),
          slots * (Math.max(60, millis / 1000) + LINGERS_SECONDS),
          Long::sum);
    }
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
                        0,
                        billed.getOrDefault(hour, 0L),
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
