package dev.querytab.ingest.collect;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.JobStatistics;
import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One of our own queries that ran in a reservation. Public so that Jdbi can bind it. */
public record ReservedQuery(
    String project,
    String location,
    String reservation,
    @Nullable String edition,
    Instant startedAt,
    Instant endedAt,
    long slotMs) {
  /** Google's autoscaler adds slots in steps of this many, and bills them for at least a minute. */
  private static final int SLOT_STEP = 50;

  private static final Duration LEAST_BILLED = Duration.ofMinutes(1);

  /** Empty if the job ran on demand. {@code now} stands in for any time that is missing. */
  static Optional<ReservedQuery> of(CollectionSource source, JobStatistics job, Instant now) {
    String reservation = Strings.nullToEmpty(job.getReservationId());
    if (Set.of("", "unreserved", "default-pipeline").contains(Ascii.toLowerCase(reservation))) {
      return Optional.empty();
    }
    Instant start = job.getStartTime() == null ? now : Instant.ofEpochMilli(job.getStartTime());
    Instant end = job.getEndTime() == null ? now : Instant.ofEpochMilli(job.getEndTime());
    long slotMs = requireNonNullElse(job.getTotalSlotMs(), 0L);
    return Optional.of(
        new ReservedQuery(
            source.runIn(), source.location(), reservation, job.getEdition(), start, end, slotMs));
  }

  /** Another query in the same reservation, of unknown slot time. */
  ReservedQuery again(Instant from, Instant until) {
    return new ReservedQuery(project, location, reservation, edition, from, until, 0);
  }

  /** The project and location, which together decide a query's reservation. */
  List<String> place() {
    return List.of(project, location);
  }

  /** The slots that an idle reservation would scale up to for this query. */
  long scaledSlots() {
    long millis = Math.max(1000, Duration.between(startedAt, endedAt).toMillis());
    return SLOT_STEP
        * Math.max(1, LongMath.divide(slotMs, millis * SLOT_STEP, RoundingMode.CEILING));
  }

  Range<Instant> billedTime() {
    return Range.closedOpen(startedAt, Comparators.max(endedAt, startedAt.plus(LEAST_BILLED)));
  }
}
