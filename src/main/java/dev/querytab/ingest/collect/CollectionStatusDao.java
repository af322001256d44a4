package dev.querytab.ingest.collect;

import dev.querytab.store.Store;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.sqlobject.customizer.BindMethods;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;
import org.jspecify.annotations.Nullable;

/** The collector's own records: how each read went, what it lacked, and what our queries used. */
interface CollectionStatusDao {
  String STATUSES = "SELECT *, view_name AS view, problem AS kind FROM collection_status ";
  String OF_VIEW = " WHERE source = :source AND view_name = :view";
  String OF_WINDOW = OF_VIEW + " AND coalesce(about >= :from AND about < :until, true)";

  static <T> T read(Store store, Function<CollectionStatusDao, T> reader) {
    return store.read(handle -> reader.apply(handle.attach(CollectionStatusDao.class)));
  }

  static void write(Store store, Consumer<CollectionStatusDao> writer) {
    store.writeRecords(handle -> writer.accept(handle.attach(CollectionStatusDao.class)));
  }

  @SqlQuery(STATUSES + "ORDER BY source, view_name")
  List<ViewStatus> statuses();

  @SqlQuery(STATUSES + OF_VIEW)
  Optional<ViewStatus> status(String source, SourceView view);

  @SqlUpdate(
      """
      MERGE INTO collection_status
      USING (SELECT :source, :view, :attemptedAt, :succeededAt, :problem?.kind, :problem?.summary, :problem?.detail, :problem?.fix)
        AS attempt (source, view_name, attempted_at, succeeded_at, problem, summary, detail, fix)
      USING (source, view_name)
      WHEN MATCHED THEN UPDATE
      WHEN NOT MATCHED THEN INSERT""")
  void saveStatus(@BindMethods ViewStatus status);

  @SqlUpdate(
      "DELETE FROM collection_status WHERE problem IS NOT NULL AND NOT list_contains(string_split(:sourceLines, chr(10)), source)")
  void deleteProblemsExceptOf(String sourceLines);

  @SqlUpdate("DELETE FROM collection_status WHERE view_name = :view")
  void deleteStatuses(SourceView view);

  @SqlUpdate(
      "DELETE FROM spans WHERE from_at = until_at AND reach IN ('PROJECT', 'ORGANIZATION', 'OWN_JOBS')")
  void deleteEmptyCollectedRanges();

  @SqlQuery(
      "SELECT source, view_name AS view, column_name AS name FROM missing_columns WHERE noticed_at >= :since ORDER BY ALL")
  List<MissingColumns.Stored> missingColumns(Instant since);

  @SqlQuery("SELECT column_name FROM missing_columns" + OF_VIEW + " AND noticed_at >= :since")
  Set<String> missingColumnsOf(String source, SourceView view, Instant since);

  @SqlUpdate("DELETE FROM missing_columns" + OF_VIEW)
  void deleteMissingColumns(String source, SourceView view);

  @SqlUpdate("INSERT INTO missing_columns VALUES (:source, :view, :column, :effectOnTotal, :now)")
  void addMissingColumn(
      String source, SourceView view, String column, @Nullable String effectOnTotal, Instant now);

  @SqlQuery("SELECT from_at, until_at FROM settled_windows" + OF_VIEW)
  List<StoredWindow> settledWindows(String source, SourceView view);

  @SqlUpdate("DELETE FROM settled_windows" + OF_VIEW)
  void deleteSettledWindows(String source, SourceView view);

  @SqlUpdate("INSERT INTO settled_windows VALUES (:source, :view, :from, :until)")
  void addSettledWindow(String source, SourceView view, Instant from, Instant until);

  @SqlQuery(
      """
      SELECT source, view_name AS view, sum(row_count)::BIGINT AS rows, arg_max(cause, noticed_at) AS cause
      FROM unreadable_rows WHERE noticed_at >= :since GROUP BY source, view_name ORDER BY source, view_name""")
  List<UnreadableRows.Stored> unreadableRows(Instant since);

  @SqlQuery("SELECT EXISTS (FROM unreadable_rows" + OF_WINDOW + ")")
  boolean hasUnreadableRows(String source, SourceView view, Instant from, Instant until);

  @SqlUpdate("DELETE FROM unreadable_rows" + OF_WINDOW)
  void deleteUnreadableRows(String source, SourceView view, Instant from, Instant until);

  /** The minutes, in microseconds since 1970, and their counts are each joined by commas. */
  @SqlUpdate(
      """
      INSERT INTO unreadable_rows
      SELECT :source, :view, :subject, make_timestamp(CAST(nullif(minute, '') AS BIGINT)), CAST(row_count AS BIGINT), :cause, :now
      FROM (SELECT unnest(string_split(:minutes, ',')) AS minute, unnest(string_split(:counts, ',')) AS row_count)""")
  void addUnreadableRows(
      String source,
      SourceView view,
      String subject,
      String minutes,
      String counts,
      String cause,
      Instant now);

  @SqlQuery("FROM reserved_queries WHERE ended_at >= :oldest ORDER BY started_at")
  List<ReservedQuery> reservedQueries(Instant oldest);

  @SqlUpdate(
      "INSERT INTO reserved_queries VALUES (:project, :location, :reservation, :edition, :startedAt, :endedAt, :slotMs)")
  void addReservedQuery(@BindMethods ReservedQuery query);

  /** A query that failed gave us no statistics, but is among the jobs if its project is read. */
  @SqlUpdate(
      """
      INSERT INTO reserved_queries
      SELECT project, location, reservation, edition, coalesce(started_at, billed_at), billed_at, coalesce(slot_ms, 0)
      FROM jobs
      WHERE billed_at >= :since AND done AND summed_by IS NULL AND project IS NOT NULL AND labels[:ownLabel] = 'collector'
        AND reservation != 'default-pipeline' AND (error_reason IS NULL OR slot_ms > 0)
      EXCEPT FROM reserved_queries""")
  void addReservedQueriesFromJobs(Instant since, String ownLabel);

  @SqlUpdate("DELETE FROM reserved_queries WHERE ended_at < :oldest")
  void deleteReservedQueriesBefore(Instant oldest);

  @SqlQuery("FROM text_sources ORDER BY project, location")
  List<TextSource> textSources();

  /** A success is recorded as having fetched the text of the jobs created from then until now. */
  @SqlUpdate(
      """
      MERGE INTO text_sources AS old
      USING (
        SELECT :project AS project, :location AS location, CAST(:now AS TIMESTAMP) AS attempted_at,
          if(:problem IS NULL, CAST(:from AS TIMESTAMP), NULL) AS asked_from,
          if(:problem IS NULL, CAST(:now AS TIMESTAMP), NULL) AS asked_until,
          :refused AS refused, CAST(:problem AS VARCHAR) AS problem
      ) AS new
      USING (project, location)
      WHEN MATCHED THEN UPDATE SET attempted_at = new.attempted_at, refused = new.refused, problem = new.problem,
        asked_from = least(old.asked_from, new.asked_from), asked_until = greatest(old.asked_until, new.asked_until)
      WHEN NOT MATCHED THEN INSERT""")
  void saveTextSource(@BindMethods TextSource outcome, Instant from, Instant now);

  /** Marks the text of older jobs as not fetched, for a slice that had failed and came late. */
  @SqlUpdate(
      """
      UPDATE text_sources SET asked_from = :until
      WHERE location = :location AND (:project IS NULL OR project = :project)
        AND asked_from < :until AND :until < asked_until - INTERVAL 3 DAY""")
  void askForTextAgain(@Nullable String project, String location, Instant until);
}
