package dev.querytab.ingest.collect;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import java.time.Instant;
import java.util.List;

/**
 * The time for which a view of a source has been read for good. It is not asked for again, whatever
 * became of its rows or of the time around it, so nothing is billed twice.
 */
record SettledTime(Store store, CollectionSource source, SourceView view) {
  RangeSet<Instant> ranges() {
    List<Range<Instant>> windows =
        store.read(
            handle ->
                handle
                    .createQuery(Sql.file("ingest/collect/settled-windows"))
                    .bind("source", source.name())
                    .bind("view", view)
                    .map((row, context) -> ReadPlan.window(row))
                    .list());
    return TreeRangeSet.create(windows);
  }

  /** Oldest first. */
  List<Range<Instant>> gaps(Range<Instant> wanted) {
    return List.copyOf(ranges().complement().subRangeSet(wanted).asRanges());
  }

  /** Rows may still be on their way from a certain time on, and that part stays unsettled. */
  void add(Range<Instant> read, Instant unsettledFrom) {
    RangeSet<Instant> settled = ranges();
    settled.addAll(TreeRangeSet.create(List.of(read)).subRangeSet(Range.lessThan(unsettledFrom)));
    store.write(
        handle -> {
          handle
              .createUpdate(Sql.file("ingest/collect/forget-settled-windows"))
              .bind("source", source.name())
              .bind("view", view)
              .execute();
          for (Range<Instant> range : settled.asRanges()) {
            handle
                .createUpdate(Sql.file("ingest/collect/add-settled-window"))
                .bind("source", source.name())
                .bind("view", view)
                .bind("from", range.lowerEndpoint())
                .bind("until", range.upperEndpoint())
                .execute();
          }
        });
  }
}
