-- Exports 31 days of streaming into this project's tables, through both APIs, for `querytab import`.
-- For another location, replace every region-us below.
--
--   bq query --nouse_legacy_sql --format=json --max_rows=100000000 < export-streaming.sql > streaming.json
--
-- The exported_ columns tell Querytab that nothing else was streamed. If you add a WHERE condition,
-- remove them.
SELECT
  project_id,
  'region-us' AS location,
  dataset_id,
  table_id,
  streaming_api,
  UNIX_MICROS(TIMESTAMP_TRUNC(start_timestamp, DAY)) AS day_micros,
  SUM(total_rows) AS total_rows,
  SUM(total_input_bytes) AS total_input_bytes,
  COUNT(*) OVER () AS exported_rows,
  UNIX_MICROS(TIMESTAMP_TRUNC(TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 31 DAY), DAY)) AS exported_from,
  UNIX_MICROS(CURRENT_TIMESTAMP()) AS exported_at
FROM (
  SELECT project_id, dataset_id, table_id, 'INSERT_ALL' AS streaming_api, start_timestamp, total_rows, total_input_bytes
  FROM `region-us`.INFORMATION_SCHEMA.STREAMING_TIMELINE
  WHERE error_code IS NULL
  UNION ALL
  SELECT project_id, dataset_id, table_id, 'STORAGE_WRITE', start_timestamp, total_rows, total_input_bytes
  FROM `region-us`.INFORMATION_SCHEMA.WRITE_API_TIMELINE
  WHERE error_code = 'OK'
  UNION ALL
  -- One row without a table, so that a project that streams nothing can say so.
  SELECT @@project_id, NULL, NULL, NULL, CURRENT_TIMESTAMP(), 0, 0
)
WHERE start_timestamp >= TIMESTAMP_TRUNC(TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 31 DAY), DAY)
GROUP BY project_id, dataset_id, table_id, streaming_api, day_micros
