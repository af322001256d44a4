package dev.querytab.store.maintenance;

import dev.querytab.config.Settings;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.StoredBudgets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jdbi.v3.core.Handle;

/**
 * Turns old jobs into daily totals, which are kept for ever. No total or breakdown by day changes.
 */
public final class Retention {
  private static final Duration AT_ONCE = Duration.ofDays(10);

  private Retention() {}

  /**
   * Age is counted from the newest job, so that an old export is not thinned just for being opened
   * late.
   *
   * @return whether there was anything old enough
   */
  public static boolean apply(Store store, Settings settings, Instant newestJob) {
    Instant before =
        LocalDate.ofInstant(Collections.min(List.of(newestJob, Instant.now())), settings.zone())
            .minusDays(settings.jobDetailDays())
            .atStartOfDay(settings.zone())
            .toInstant();
    boolean any = false;
    try (Handle handle = store.connection()) {
      for (Optional<Instant> oldest = oldest(handle, before);
          oldest.isPresent();
          oldest = oldest(handle, before)) {
        Instant start = oldest.get();
        Instant end =
            Collections.min(
                List.of(
                    before,
                    LocalDate.ofInstant(start.plus(AT_ONCE), settings.zone())
                        .atStartOfDay(settings.zone())
                        .toInstant()));
        store.write(handle, transaction -> rollUp(transaction, settings, start, end));
        any = true;
      }
    }
    if (any) {
      store.write(transaction -> Sql.runScript(transaction, "maintenance/drop-unused-texts"));
    }
    return any;
  }

  private static Optional<Instant> oldest(Handle handle, Instant before) {
    return handle
        .createQuery(Sql.file("maintenance/oldest-detail"))
        .bind("before", before)
        .mapTo(Long.class)
        .findOne()
        .map(Sql::instant);
  }

  /**
   * Labels with a new value on most runs would keep every job apart, so they lose their values,
   * unless something rests on them.
   */
  private static List<Long> rollUp(Handle handle, Settings settings, Instant start, Instant end) {
    Set<String> kept = settings.keptLabels(StoredBudgets.all(handle));
    String perRun =
        handle
            .createQuery(Sql.file("maintenance/per-run-labels"))
            .bind("start", start.minus(AT_ONCE))
            .bind("end", end.plus(AT_ONCE))
            .mapTo(String.class)
            .list()
            .stream()
            .filter(key -> !kept.contains(key))
            .collect(Collectors.joining("\n"));
    handle
        .createUpdate(Sql.file("maintenance/set-roll-up"))
        .bind("start", start)
        .bind("end", end)
        .bind("zone", settings.zone().getId().replaceFirst("^Z$", "UTC"))
        .bind("labels", perRun)
        .execute();
    Sql.runScript(handle, "maintenance/roll-up");
    return LongStream.rangeClosed(start.getEpochSecond() / 86_400, end.getEpochSecond() / 86_400)
        .boxed()
        .toList();
  }
}
