package dev.querytab.alerting.detect;

import dev.querytab.model.input.InputException;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The causes that the user knows of, and for a while wants no alerts about. */
public record Mutes(List<Mute> all) {
  public static final int MAX_DAYS = 366;

  /** The subject is a fingerprint, an account, a project or a budget's name. */
  public record Mute(String subject, Instant from, Instant until) {}

  public static Mutes read(Handle handle) {
    return new Mutes(
        handle
            .createQuery(Sql.file("alerting/detect/mutes"))
            .map(
                (row, context) ->
                    new Mute(
                        row.getString("subject"),
                        Sql.instant(row.getLong("from_us")),
                        Sql.instant(row.getLong("until_us"))))
            .list());
  }

  /** No days at all ends a mute. */
  public static void set(Store store, String subject, Instant now, int days) {
    if (days < 0 || days > MAX_DAYS || subject.isBlank()) {
      throw new InputException("A mute needs a subject, and lasts from 0 to " + MAX_DAYS + " days");
    }
    store.write(
        handle -> {
          handle
              .createUpdate(Sql.file("alerting/detect/end-mutes"))
              .bind("subject", subject)
              .bind("now", now)
              .execute();
          handle
              .createUpdate(Sql.file("alerting/detect/add-mute"))
              .bind("subject", subject)
              .bind("now", now)
              .bind("until", now.plus(Duration.ofDays(days)))
              .execute();
        });
  }

  public boolean covers(String subject, Instant at) {
    for (Mute mute : all) {
      if (mute.subject().equalsIgnoreCase(subject)
          && !at.isBefore(mute.from())
          && at.isBefore(mute.until())) {
        return true;
      }
    }
    return false;
  }
}
