-- The jobs created in some whole hours, each exactly once: either whole, or in a sum of jobs that
-- agree in all that decides price and attribution. A job stays whole if it is among its project's
-- costliest of the hour, is unfinished, or ended in a later hour; so each hour can be replaced alone.
-- A column of jobs.sql goes in four places here: created, keyed, and the last SELECT and GROUP BY.
-- For an organization, the collector reads JOBS_BY_ORGANIZATION in place of JOBS_BY_PROJECT.
-- To run it in the console, replace PROJECT and LOCATION and give the parameters: created_from and
-- created_until (TIMESTAMP); whole_jobs, label_values and step_micros (INT64); kept_labels
-- (ARRAY<STRING>); and tool_job_ids, a regular expression for what marks tools' job ids.
WITH scripts AS (
  SELECT project_id, job_id, labels
  FROM `PROJECT`.`region-LOCATION`.INFORMATION_SCHEMA.JOBS_BY_PROJECT
  WHERE creation_time >= TIMESTAMP_SUB(@created_from, INTERVAL 2 DAY) AND creation_time < @created_until
    AND COALESCE(statement_type, 'SCRIPT') = 'SCRIPT'
),
parents AS (
  SELECT DISTINCT project_id, parent_job_id AS job_id
  FROM `PROJECT`.`region-LOCATION`.INFORMATION_SCHEMA.JOBS_BY_PROJECT
  WHERE creation_time >= @created_from AND creation_time < TIMESTAMP_ADD(@created_until, INTERVAL 2 DAY)
    AND parent_job_id IS NOT NULL
),
created AS (
  SELECT
    project_id, job_id, parent_job_id, state, creation_time, start_time, end_time, user_email, principal_subject,
    job_type, statement_type, cache_hit, total_bytes_billed, total_bytes_processed, total_slot_ms, reservation_id, edition,
    error_result.reason AS error_reason, error_result.message AS error_text, labels, referenced_tables, destination_table,
    query_info.query_hashes.normalized_literals AS query_hash,
    DIV(UNIX_MICROS(creation_time), 3600000000) AS created_hour,
    COALESCE(LOWER(reservation_id), 'unreserved') NOT IN ('unreserved', 'default-pipeline') AS reserved
  FROM `PROJECT`.`region-LOCATION`.INFORMATION_SCHEMA.JOBS_BY_PROJECT
  WHERE creation_time >= @created_from AND creation_time < @created_until
),
-- A statement inherits its script's labels, and its own win.
pairs AS (
  SELECT project_id, job_id, created_hour, label_key, COALESCE(MAX(own_value), MAX(script_value), '') AS label_value
  FROM (
    SELECT created.project_id, created.job_id, created_hour, label.key AS label_key,
      COALESCE(label.value, '') AS own_value, CAST(NULL AS STRING) AS script_value
    FROM created CROSS JOIN UNNEST(created.labels) AS label
    UNION ALL
    SELECT created.project_id, created.job_id, created_hour, label.key, CAST(NULL AS STRING), label.value
    FROM created
    JOIN scripts ON scripts.project_id = created.project_id AND scripts.job_id = created.parent_job_id
    CROSS JOIN UNNEST(scripts.labels) AS label
  )
  GROUP BY project_id, job_id, created_hour, label_key
),
-- A label with a new value on most runs would keep every job apart.
labelled AS (
  SELECT project_id, job_id,
    TO_JSON_STRING(ARRAY_AGG(STRUCT(label_key AS key, label_value AS value) ORDER BY label_key)) AS all_labels,
    TO_JSON_STRING(ARRAY_AGG(STRUCT(label_key AS key, IF(per_run, '(many)', label_value) AS value) ORDER BY label_key)) AS bounded_labels
  FROM (
    SELECT project_id, job_id, label_key, label_value,
      COUNT(DISTINCT label_value) OVER (PARTITION BY project_id, created_hour, label_key) > @label_values
        AND label_key NOT IN UNNEST(@kept_labels) AS per_run
    FROM pairs
  )
  GROUP BY project_id, job_id
),
weighed AS (
  SELECT created.*, all_labels, bounded_labels,
    parents.job_id IS NOT NULL AND COALESCE(statement_type, 'SCRIPT') = 'SCRIPT' AS has_children,
    CASE
      WHEN parents.job_id IS NOT NULL THEN -1
      WHEN reserved THEN COALESCE(total_slot_ms, 0)
      WHEN COALESCE(job_type, 'QUERY') != 'QUERY' OR COALESCE(error_reason, 'stopped') != 'stopped' THEN 0
      ELSE COALESCE(total_bytes_billed, 0) * IF(statement_type = 'CREATE_MODEL', 50, 1)
    END AS weight
  FROM created
  LEFT JOIN parents ON parents.project_id = created.project_id AND parents.job_id = created.job_id
  LEFT JOIN labelled ON labelled.project_id = created.project_id AND labelled.job_id = created.job_id
),
ranked AS (
  SELECT *,
    state != 'DONE' OR end_time IS NULL OR DIV(UNIX_MICROS(end_time), 3600000000) != created_hour
      OR ROW_NUMBER() OVER (PARTITION BY project_id, created_hour, reserved ORDER BY weight DESC, job_id) <= @whole_jobs AS notable
  FROM weighed
),
-- A statement that stays whole needs its script, whose row has the tool and the outcome.
chosen AS (
  SELECT *, notable OR (has_children AND LOGICAL_OR(notable) OVER (PARTITION BY project_id, COALESCE(parent_job_id, job_id))) AS whole
  FROM ranked
),
keyed AS (
  SELECT
    project_id, whole, has_children, state, user_email, principal_subject, job_type, statement_type, cache_hit,
    reservation_id, edition, error_reason, query_hash, start_time, end_time, total_bytes_billed, total_bytes_processed, total_slot_ms,
    IF(whole, job_id, CONCAT(COALESCE(REGEXP_EXTRACT(COALESCE(parent_job_id, job_id), @tool_job_ids), ''), '*')) AS id,
    IF(whole, parent_job_id, NULL) AS parent_id,
    IF(whole, UNIX_MICROS(creation_time), NULL) AS creation_time_micros,
    IF(whole OR error_reason IS NULL, error_text, NULL) AS error_message,
    IF(whole, all_labels, bounded_labels) AS labels_json,
    -- Temporary tables have a new name on each run.
    REGEXP_REPLACE(
      TO_JSON_STRING(referenced_tables), r'"dataset_id":"_(?:script[0-9a-f]+|[0-9a-f]{32,})","table_id":"[^"]*"', '"dataset_id":"_script0","table_id":"temporary"'
    ) AS referenced_tables_json,
    IF(REGEXP_CONTAINS(destination_table.dataset_id, r'^_(?:script[0-9a-f]+|[0-9a-f]{32,})$'), NULL, TO_JSON_STRING(destination_table)) AS destination_table_json,
    DIV(UNIX_MICROS(end_time), @step_micros) AS end_step,
    SIGN(total_bytes_billed) AS any_bytes, total_bytes_processed IS NULL AS processed_hidden, SIGN(total_slot_ms) AS any_slots
  FROM chosen
)
SELECT
  project_id, id AS job_id, parent_id AS parent_job_id, has_children, state, creation_time_micros, user_email, principal_subject,
  job_type, statement_type, cache_hit, reservation_id, edition, error_reason, error_message,
  labels_json, referenced_tables_json, destination_table_json, query_hash,
  IF(whole, NULL, COUNT(*)) AS summed_jobs,
  UNIX_MICROS(MIN(start_time)) AS start_time_micros,
  UNIX_MICROS(MAX(end_time)) AS end_time_micros,
  SUM(total_bytes_billed) AS bytes_billed,
  SUM(total_bytes_processed) AS bytes_processed,
  SUM(total_slot_ms) AS slot_ms
FROM keyed
GROUP BY
  project_id, id, parent_id, has_children, state, creation_time_micros, user_email, principal_subject,
  job_type, statement_type, cache_hit, reservation_id, edition, error_reason, error_message,
  labels_json, referenced_tables_json, destination_table_json, query_hash,
  whole, end_step, any_bytes, processed_hidden, any_slots
