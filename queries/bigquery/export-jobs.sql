-- Exports 90 days of this project's jobs for `querytab import`. Every column is flat, so any format
-- will do. For another location, replace every region-us below.
--
--   bq query --nouse_legacy_sql --format=json --max_rows=100000000 < export-jobs.sql > jobs.json
--
-- The exported_ columns tell Querytab that the file is whole, and that a day without jobs was quiet.
-- If you add a WHERE condition, remove exported_from. The jobs' columns are copied from jobs.sql.
SELECT
  project_id,
  'region-us' AS location,
  job_id,
  parent_job_id,
  state,
  UNIX_MICROS(creation_time) AS creation_time_micros,
  UNIX_MICROS(start_time) AS start_time_micros,
  UNIX_MICROS(end_time) AS end_time_micros,
  user_email,
  principal_subject,
  job_type,
  statement_type,
  cache_hit,
  total_bytes_billed,
  total_bytes_processed,
  total_slot_ms,
  reservation_id,
  edition,
  error_result.reason AS error_reason,
  error_result.message AS error_message,
  TO_JSON_STRING(labels) AS labels,
  TO_JSON_STRING(referenced_tables) AS referenced_tables,
  TO_JSON_STRING(destination_table) AS destination_table,
  query_info.query_hashes.normalized_literals AS query_hash,
  query,
  COUNT(*) OVER () AS exported_rows,
  UNIX_MICROS(TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 90 DAY)) AS exported_from,
  UNIX_MICROS(CURRENT_TIMESTAMP()) AS exported_at
FROM `region-us`.INFORMATION_SCHEMA.JOBS_BY_PROJECT
WHERE creation_time >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 90 DAY)
