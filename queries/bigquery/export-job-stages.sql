-- Exports the stages of the last week's costliest jobs for `querytab import`, to go with export-jobs.sql.
-- For another location, replace region-us below.
--
--   bq query --nouse_legacy_sql --format=json --max_rows=100000000 < export-job-stages.sql > stages.json
SELECT
  project_id,
  job_id,
  TO_JSON_STRING(ARRAY(
    SELECT AS STRUCT
      stage.name, stage.slot_ms, stage.records_read, stage.records_written, stage.shuffle_output_bytes,
      stage.shuffle_output_bytes_spilled, stage.compute_ms_avg, stage.compute_ms_max
    FROM UNNEST(job.job_stages) AS stage
    ORDER BY stage.id
  )) AS job_stages
FROM `region-us`.INFORMATION_SCHEMA.JOBS_BY_PROJECT AS job
WHERE creation_time >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 7 DAY)
  AND state = 'DONE' AND job_type = 'QUERY' AND statement_type != 'SCRIPT' AND total_slot_ms > 0
QUALIFY ROW_NUMBER() OVER (
  PARTITION BY COALESCE(query_info.query_hashes.normalized_literals, job_id) ORDER BY total_slot_ms DESC
) <= 2
ORDER BY total_slot_ms DESC
LIMIT 200
