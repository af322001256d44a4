package dev.querytab.ingest.collect;

import dev.querytab.config.Settings;
import dev.querytab.model.format.Formats;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Something that collection goes on in spite of, and what it costs the user.
 *
 * @param fix commands to copy
 */
public record CollectionNotice(String source, String subject, String text, @Nullable String fix) {
  private static final Duration SHOWN_FOR = Duration.ofDays(30);

  /** For a terminal. */
  String describe() {
    return source + ": " + text + (fix == null ? "" : "\n" + fix.indent(4).stripTrailing());
  }

  /** Being in a reservation, and rows that could not be read. No dry run shows these. */
  static List<CollectionNotice> ofCollections(Handle handle, Settings settings, Instant now) {
    List<CollectionNotice> notices = new ArrayList<>();
    new ReservationAllowance(handle, settings, now).notice(now).ifPresent(notices::add);
    for (UnreadableRows.Stored unread : UnreadableRows.noticedSince(handle, now.minus(SHOWN_FOR))) {
      notices.add(
          new CollectionNotice(
              unread.source(),
              "unreadable rows of " + unread.view().subject(),
              Formats.count(unread.rows(), "row")
                  + " could not be read, and the rest were kept. "
                  + (unread.view() == SourceView.JOBS
                      ? "Their jobs are counted beside the totals, at unknown cost."
                      : "What they held is unknown.")
                  + " The latest cause: "
                  + unread.cause(),
              null));
    }
    return notices;
  }

  /** One for each view, however many sources lack its columns. */
  static List<CollectionNotice> ofMissingColumns(Handle handle, Instant now) {
    Map<SourceView, List<MissingColumns.Stored>> byView =
        MissingColumns.noticedSince(handle, null, now.minus(SHOWN_FOR)).stream()
            .collect(
                Collectors.groupingBy(
                    MissingColumns.Stored::view,
                    () -> new EnumMap<>(SourceView.class),
                    Collectors.toList()));
    List<CollectionNotice> notices = new ArrayList<>();
    byView.forEach(
        (view, columns) ->
            notices.add(
                new CollectionNotice(
                    Formats.some(
                        columns.stream().map(MissingColumns.Stored::source).distinct().toList()),
                    view.subject(),
                    new MissingColumns(
                            view, columns.stream().map(MissingColumns.Stored::name).toList())
                        .describe(),
                    null)));
    return notices;
  }
}
