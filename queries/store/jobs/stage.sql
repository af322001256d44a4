-- Columns are in the order in which JobStaging appends them.
CREATE TEMP TABLE staged_jobs (
  seq BIGINT, project VARCHAR, location VARCHAR, job_id VARCHAR, id_hash BIGINT, parent_job_id VARCHAR, done BOOLEAN,
  created_us BIGINT, started_us BIGINT, ended_us BIGINT,
  user_email VARCHAR, job_type VARCHAR, statement_type VARCHAR, cache_hit BOOLEAN,
  bytes_billed BIGINT, bytes_processed BIGINT, slot_ms BIGINT,
  reservation VARCHAR, edition VARCHAR, error_reason VARCHAR, error_message VARCHAR,
  labels MAP(VARCHAR, VARCHAR), tables_read VARCHAR[], destination VARCHAR, google_hash VARCHAR,
  fingerprint BIGINT, exact_hash BIGINT, code_hash BIGINT, text_id BIGINT,
  reach_days INTEGER, parameterized BOOLEAN, hour_hash BIGINT, training VARCHAR, calls_service BOOLEAN,
  tool VARCHAR, origin VARCHAR, scheduler VARCHAR,
  summed_jobs BIGINT, has_children BOOLEAN
);
CREATE TEMP TABLE left_out_in_doubt (seq BIGINT);
CREATE TEMP TABLE staged_texts AS FROM query_texts LIMIT 0;
CREATE TEMP TABLE staged_shapes AS FROM query_shapes LIMIT 0;

-- A project or location that a job's own row did not name could be any.
CREATE TEMP MACRO may_be_same_place(a, b) AS
  (a.project = b.project OR NOT (a.project_named AND b.project_named))
  AND (a.location = b.location OR NOT (a.location_named AND b.location_named));
