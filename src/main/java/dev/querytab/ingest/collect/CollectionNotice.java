package dev.querytab.ingest.collect;

import dev.querytab.config.Settings;
import dev.querytab.model.format.Formats;
import dev.querytab.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A fault that does not stop collection: what it costs the user, and commands that fix it. */
public record CollectionNotice(String source, String subject, String text, @Nullable String fix) {
  private static final Duration SHOWN_FOR = Duration.ofDays(30);

  /** The notice as lines for a terminal. */
  String describe() {
    return CollectionProblem.withFix(source + ": " + text, fix);
  }

  /** What no dry run can show: that our queries run in a reservation, and unreadable rows. */
  static List<CollectionNotice> ofCollections(Store store, Settings settings, Instant now) {
    List<CollectionNotice> notices = new ArrayList<>();
    ReservationAllowance.read(store, settings, now).notice(now).ifPresent(notices::add);
    for (UnreadableRows.Stored unread :
        CollectionStatusDao.read(store, dao -> dao.unreadableRows(now.minus(SHOWN_FOR)))) {
      String effect =
          unread.view() == SourceView.JOBS
              ? "Their jobs are counted beside the totals, at unknown cost."
              : "What they held is unknown.";
      String text =
          "%s could not be read, and the rest were kept. %s The latest cause: %s"
              .formatted(Formats.count(unread.rows(), "row"), effect, unread.cause());
      String subject = "unreadable rows of " + unread.view().subject();
      notices.add(new CollectionNotice(unread.source(), subject, text, null));
    }
    return notices;
  }

  /** One notice for each view, however many sources lack its columns. */
  static List<CollectionNotice> ofMissingColumns(Store store, Instant now) {
    List<MissingColumns.Stored> all =
        CollectionStatusDao.read(store, dao -> dao.missingColumns(now.minus(SHOWN_FOR)));
    List<CollectionNotice> notices = new ArrayList<>();
    for (SourceView view : SourceView.values()) {
      List<MissingColumns.Stored> columns = all.stream().filter(it -> it.view() == view).toList();
      if (!columns.isEmpty()) {
        List<String> sources =
            columns.stream().map(MissingColumns.Stored::source).distinct().toList();
        List<String> names = columns.stream().map(MissingColumns.Stored::name).toList();
        notices.add(new MissingColumns(view, names).notice(Formats.some(sources)));
      }
    }
    return notices;
  }
}
