-- The named jobs with their SQL text, which job-sums.sql leaves out. The columns are copied from jobs.sql.
-- To run it in the console, replace PROJECT and LOCATION and give the two TIMESTAMP parameters and the ids.
SELECT
  project_id,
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
  query
FROM `PROJECT`.`region-LOCATION`.INFORMATION_SCHEMA.JOBS_BY_PROJECT
WHERE creation_time >= @created_from AND creation_time < @created_until
  AND job_id IN UNNEST(@job_ids)
