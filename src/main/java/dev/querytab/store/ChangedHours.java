package dev.querytab.store;

import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.jdbi.v3.core.Handle;

/** The hours, counted from 1970, whose job costs a write of facts may have changed. */
public record ChangedHours(boolean all, List<Long> epochHours) {
  /** For facts that change no stored job or capacity bill, such as table sizes. */
  public static final ChangedHours NONE = new ChangedHours(false, List.of());

  /** For a write that may change any row, such as a restore. */
  public static final ChangedHours ALL = new ChangedHours(true, List.of());

  /** The hours that a query returns. */
  public static ChangedHours select(Handle handle, String query) {
    return new ChangedHours(false, handle.createQuery(query).mapTo(Long.class).list());
  }

  /** Both ends are included. */
  public static ChangedHours between(Instant first, Instant last) {
    return new ChangedHours(
        false,
        LongStream.rangeClosed(first.getEpochSecond() / 3600, last.getEpochSecond() / 3600)
            .boxed()
            .toList());
  }
}
