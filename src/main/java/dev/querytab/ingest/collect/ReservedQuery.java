package dev.querytab.ingest.collect;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.JobStatistics;
import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import com.google.common.math.LongMath;
import dev.querytab.store.Sql;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** One of our own queries that ran in a reservation. Public for Jdbi. */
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

  /** Empty if it ran on demand. The time is for statistics that give none. */
  static Optional<ReservedQuery> of(CollectionSource source, JobStatistics job, Instant now) {
    return Optional.ofNullable(job.getReservationId())
        .filter(id -> !Set.of("", "unreserved", "default-pipeline").contains(Ascii.toLowerCase(id)))
        .map(
            reservation ->
                new ReservedQuery(
                    source.runIn(),
                    source.location(),
                    reservation,
                    job.getEdition(),
                    job.getStartTime() == null ? now : Instant.ofEpochMilli(job.getStartTime()),
                    job.getEndTime() == null ? now : Instant.ofEpochMilli(job.getEndTime()),
                    requireNonNullElse(job.getTotalSlotMs(), 0L)));
  }

  /** Oldest first. */
  static List<ReservedQuery> since(Handle handle, Instant oldest) {
    return handle
        .createQuery(Sql.file("ingest/collect/reserved-queries"))
        .bind("oldest", oldest)
        .map(
            (row, context) ->
                new ReservedQuery(
                    row.getString("project"),
                    row.getString("location"),
                    row.getString("reservation"),
                    row.getString("edition"),
                    Sql.instant(row.getLong("started_us")),
                    Sql.instant(row.getLong("ended_us")),
                    row.getLong("slot_ms")))
        .list();
  }

  void save(Handle handle) {
    handle.createUpdate(Sql.file("ingest/collect/add-reserved-query")).bindMethods(this).execute();
  }

  /** Another in the same reservation, of unknown slot time. */
  ReservedQuery again(Instant from, Instant until) {
    return new ReservedQuery(project, location, reservation, edition, from, until, 0);
  }

  /** The project that ran it and the location, which decide its reservation. */
  List<String> place() {
    return List.of(project, location);
  }

  /** The slots that an idle reservation would scale up to for it. */
  long scaledSlots() {
    long millis = Math.max(1000, Duration.between(startedAt, endedAt).toMillis());
    return SLOT_STEP
        * Math.max(1, LongMath.divide(slotMs, millis * SLOT_STEP, RoundingMode.CEILING));
  }

  Range<Instant> billedTime() {
    return Range.closedOpen(startedAt, Comparators.max(endedAt, startedAt.plus(LEAST_BILLED)));
  }
}
