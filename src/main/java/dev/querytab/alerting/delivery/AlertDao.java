package dev.querytab.alerting.delivery;

import dev.querytab.alerting.detect.Alert;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;

/** The alerts that have been raised, and the times that {@link AlertDispatcher} keeps. */
interface AlertDao {
  @SqlUpdate(
      """
      INSERT INTO alerts
      VALUES (:id, :at, :kind, :subject, CAST(CAST(:keysJson AS JSON) AS VARCHAR[]), :text, :path)
      """)
  void add(
      String id,
      Instant at,
      Alert.Kind kind,
      String subject,
      String keysJson,
      String text,
      String path);

  @SqlQuery(
      """
      SELECT *, raised_at AS "at" FROM alerts
      WHERE raised_at >= :since
      ORDER BY raised_at DESC, id LIMIT :limit
      """)
  List<AlertLog.Entry> since(Instant since, int limit);

  @SqlQuery("SELECT make_timestamp(CAST(value AS BIGINT)) FROM properties WHERE name = :name")
  Optional<Instant> time(String name);

  @SqlUpdate(
      """
      MERGE INTO properties
      USING (SELECT :name, CAST(epoch_us(:time) AS VARCHAR)) AS new (name, value) USING (name)
      WHEN MATCHED THEN UPDATE
      WHEN NOT MATCHED THEN INSERT
      """)
  void setTime(String name, Instant time);
}
