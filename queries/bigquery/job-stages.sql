-- The stages of some jobs, without their steps, whose text holds the query's literals.
-- The collector reads the same JOBS view as for the jobs. export-job-stages.sql is the one for the console.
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
FROM `PROJECT`.`region-LOCATION`.INFORMATION_SCHEMA.JOBS_BY_PROJECT AS job
WHERE creation_time >= @created_from AND creation_time < @created_until AND job_id IN UNNEST(@job_ids)
