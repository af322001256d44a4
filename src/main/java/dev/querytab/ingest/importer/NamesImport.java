package dev.querytab.ingest.importer;

import dev.querytab.ingest.rows.ExportColumn;
import dev.querytab.ingest.rows.LookerHistoryRow;
import dev.querytab.ingest.rows.TransferConfigRows;
import dev.querytab.model.format.Formats;
import dev.querytab.store.Store;
import dev.querytab.store.names.Description;
import dev.querytab.store.names.Description.Authority;
import dev.querytab.store.names.NamesBatch;
import dev.querytab.store.names.NamesBatch.Match;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Imports Looker's history, or a listing of scheduled queries. A part of either does no harm. */
final class NamesImport extends ExportImport {
  /** Where Looker stops unless it is asked for all results. */
  private static final Set<Long> LOOKER_ROW_LIMITS = Set.of(500L, 5_000L);

  private long rows;
  private long withoutSlug;
  private boolean anyByTitle;

  NamesImport(FileRows file, ImportOptions options, Store store) {
    super(file, options, store);
  }

  ImportReport lookerHistory() {
    try (NamesBatch batch = new NamesBatch(store, "Looker")) {
      file.readUnchecked(row -> addLookerQuery(LookerHistoryRow.of(row), batch));
      if (rows == withoutSlug) {
        throw file.refused("column History Slug is empty in every row");
      }
      boolean named =
          Stream.of(
                  ExportColumn.HISTORY_REAL_DASH_ID,
                  ExportColumn.DASHBOARD_ID,
                  ExportColumn.DASHBOARD_TITLE,
                  ExportColumn.LOOK_ID,
                  ExportColumn.LOOK_TITLE)
              .anyMatch(file::has);
      if (!named && !file.has(ExportColumn.USER_EMAIL)) {
        throw file.refused(
            "has Looker's slugs, and nothing to name them by. " + UnsupportedTables.LOOKER_COLUMNS);
      }
      batch.commit();
      if (!named) {
        notes.add(
            "It names no dashboard or Look, only people. "
                + UnsupportedTables.LOOKER_COLUMNS
                + ".");
      }
      if (anyByTitle) {
        notes.add(
            "Some dashboards or Looks have no id in it, so they go by their titles: two of one title count as one, and have no link. "
                + UnsupportedTables.LOOKER_COLUMNS
                + ".");
      }
      if (withoutSlug > 0) {
        notes.add("Left out: " + Formats.count(withoutSlug, "row") + " without a slug.");
      }
      if (LOOKER_ROW_LIMITS.contains(rows)) {
        notes.add(
            "It has exactly "
                + Formats.count(rows, "row")
                + ", one of Looker's limits. Download it with All results.");
      }
      Match match = batch.queriesWithJobs();
      noteMatch(
          match,
          batch.hasJobsOf("Looker"),
          "It may be of another time or Looker instance, or the jobs were exported without labels.");
      Match titles = batch.titlesTaken();
      if (titles.unmatched() > 0) {
        notes.add(
            "Kept "
                + Formats.count(titles.unmatched(), "title")
                + " that came with newer jobs, or in a newer file: "
                + titles.someUnmatched()
                + ".");
      }
      return report("Looker queries", match.total());
    }
  }

  private void addLookerQuery(@Nullable LookerHistoryRow query, NamesBatch batch) {
    rows++;
    if (query == null) {
      withoutSlug++;
      return;
    }
    anyByTitle |= query.isKnownByTitle();
    batch.addLookerQuery(query.slug(), query.workload(), query.title(), query.person());
    if (query.workload() != null && query.title() != null) {
      batch.add(
          new Description(
              query.workload(),
              Authority.TOOL,
              options.savedAt(),
              query.title(),
              null,
              null,
              null,
              List.of(),
              Map.of()));
    }
  }

  ImportReport scheduledQueries() {
    try (NamesBatch batch = new NamesBatch(store, "Data Transfer")) {
      TransferConfigRows configs = new TransferConfigRows(options.savedAt(), batch::add);
      file.readUnchecked(configs);
      if (configs.count() == 0) {
        throw file.refused("lists no scheduled queries. Check the project and --transfer_location");
      }
      batch.commit();
      if (configs.endsWithPageToken()) {
        notes.add("It has a nextPageToken, so there are more. Import the other pages too.");
      }
      Match match = batch.withJobs();
      noteMatch(
          match,
          batch.hasJobsOf("Scheduled query") || batch.hasJobsOf("Data Transfer"),
          "It may be of another project or location, or the jobs were exported without labels.");
      return report("scheduled queries", match.total());
    }
  }

  private void noteMatch(Match match, boolean toolHasJobs, String ifNone) {
    if (!toolHasJobs) {
      notes.add("None of their jobs are stored yet. It will apply to them once they are.");
    } else if (match.matched() == 0) {
      notes.add("None of them matches a stored job. " + ifNone);
    } else {
      notes.add(
          "Stored jobs match "
              + Formats.count(match.matched())
              + " of them."
              + (match.unmatched() == 0 ? "" : " Without a job: " + match.someUnmatched() + "."));
    }
  }
}
