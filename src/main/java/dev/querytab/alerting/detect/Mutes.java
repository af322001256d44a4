package dev.querytab.alerting.detect;

import dev.querytab.model.input.InputException;
import dev.querytab.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The subjects that users have silenced for a while. */
public record Mutes(List<Mute> all) {
  public static final int MAX_DAYS = 366;

  /** The subject is a fingerprint, an account, a project or a budget's name. */
  public record Mute(String subject, Instant from, Instant until) {}

  public static Mutes read(Handle handle) {
    return new Mutes(handle.attach(MuteDao.class).all());
  }

  /** Replaces any current mute of the subject. Zero days ends it. */
  public static void set(Store store, String subject, Instant now, int days) {
    set(store, subject, now, now.plus(Duration.ofDays(days)));
  }

  public static void set(Store store, String subject, Instant now, Instant until) {
    if (until.isBefore(now)
        || until.isAfter(now.plus(Duration.ofDays(MAX_DAYS)))
        || subject.isBlank()) {
      throw new InputException("A mute needs a subject, and lasts from 0 to " + MAX_DAYS + " days");
    }
    store.writeRecords(
        handle -> {
          MuteDao mutes = handle.attach(MuteDao.class);
          mutes.end(subject, now);
          mutes.add(subject, now, until);
        });
  }

  public List<Mute> current(Instant now) {
    return all.stream().filter(mute -> mute.until().isAfter(now)).toList();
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
