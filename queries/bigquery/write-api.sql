-- What was streamed without error through the Storage Write API, by table and UTC day.
-- export-streaming.sql is the one for the console.
SELECT
  project_id,
  dataset_id,
  table_id,
  'STORAGE_WRITE' AS streaming_api,
  UNIX_MICROS(TIMESTAMP_TRUNC(start_timestamp, DAY)) AS day_micros,
  SUM(total_rows) AS total_rows,
  SUM(total_input_bytes) AS total_input_bytes,
  COUNT(*) OVER () AS exported_rows
FROM `PROJECT`.`region-LOCATION`.INFORMATION_SCHEMA.WRITE_API_TIMELINE
WHERE start_timestamp >= @streamed_from AND start_timestamp < @streamed_until AND error_code = 'OK'
GROUP BY project_id, dataset_id, table_id, day_micros
ORDER BY day_micros DESC
LIMIT 100000
