package dev.querytab.ingest.collect;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.store.Store;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * The times of one source's view that were read after they had stopped changing. They are never
 * asked for again, even if their rows are deleted from the store, so nothing is billed twice.
 */
record SettledTime(Store store, CollectionSource source, SourceView view) {
  RangeSet<Instant> ranges() {
    List<StoredWindow> windows =
        CollectionStatusDao.read(store, dao -> dao.settledWindows(source.name(), view));
    return TreeRangeSet.create(windows.stream().map(StoredWindow::range).toList());
  }

  /** The parts of a window that are still to be read, oldest first. */
  Set<Range<Instant>> gaps(Range<Instant> wanted) {
    return ranges().complement().subRangeSet(wanted).asRanges();
  }

  /** Marks a window as settled, except from the time for which rows may still arrive. */
  void add(Range<Instant> read, Instant unsettledFrom) {
    RangeSet<Instant> settled = ranges();
    settled.addAll(TreeRangeSet.create(List.of(read)).subRangeSet(Range.lessThan(unsettledFrom)));
    CollectionStatusDao.write(
        store,
        dao -> {
          dao.deleteSettledWindows(source.name(), view);
          for (Range<Instant> range : settled.asRanges()) {
            dao.addSettledWindow(source.name(), view, range.lowerEndpoint(), range.upperEndpoint());
          }
        });
  }
}
