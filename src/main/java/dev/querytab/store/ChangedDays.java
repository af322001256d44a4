package dev.querytab.store;

import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.jdbi.v3.core.Handle;

/** The UTC days, counted from 1970, whose job costs a write of facts may have changed. */
public record ChangedDays(boolean all, List<Long> epochDays) {
  /** For facts that change no stored job or capacity bill, such as table sizes. */
  public static final ChangedDays NONE = new ChangedDays(false, List.of());

  /** For a write that may change any row, such as a restore. */
  public static final ChangedDays ALL = new ChangedDays(true, List.of());

  /** The days that a query returns as epoch days. */
  public static ChangedDays select(Handle handle, String query) {
    return new ChangedDays(false, handle.createQuery(query).mapTo(Long.class).list());
  }

  /** Both ends are included. */
  public static ChangedDays between(Instant first, Instant last) {
    return new ChangedDays(
        false,
        LongStream.rangeClosed(first.getEpochSecond() / 86_400, last.getEpochSecond() / 86_400)
            .boxed()
            .toList());
  }
}
