package dev.querytab.ingest.collect;

import com.google.common.collect.Range;
import java.time.Instant;

/** A window of time as a row of the store gives it. The end is exclusive. */
record StoredWindow(Instant fromAt, Instant untilAt) {
  Range<Instant> range() {
    return Range.closedOpen(fromAt, untilAt);
  }
}
