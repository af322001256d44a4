-- The slot time used in each second, as one row for each project, reservation and minute. For
-- `querytab import`, replace PROJECT and LOCATION, and run:
--
--   bq query --nouse_legacy_sql --format=json --max_rows=100000000 \
--     --parameter=read_from:TIMESTAMP:2026-07-01 --parameter=read_until:TIMESTAMP:2026-08-01 \
--     < slot-timeline.sql > slots.json
--
-- The exported_ columns tell Querytab that the other seconds were idle, so add no condition.
WITH seconds AS (
  SELECT
    project_id,
    NULLIF(reservation_id, 'unreserved') AS reservation,
    period_start,
    SUM(period_slot_ms) AS slot_ms
  FROM `PROJECT`.`region-LOCATION`.INFORMATION_SCHEMA.JOBS_TIMELINE_BY_PROJECT
  -- The view is partitioned by creation time. Only continuous queries wait and run for over three days.
  WHERE job_creation_time >= TIMESTAMP_SUB(@read_from, INTERVAL 3 DAY) AND job_creation_time < @read_until
    AND period_start >= @read_from AND period_start < @read_until
    AND period_slot_ms > 0
    AND COALESCE(statement_type, '') != 'SCRIPT'
    AND COALESCE(reservation_id, '') != 'default-pipeline'
    AND (COALESCE(job_type, 'QUERY') = 'QUERY' OR reservation_id != 'unreserved')
  GROUP BY project_id, reservation, period_start
)
SELECT
  project_id,
  reservation AS reservation_id,
  UNIX_MICROS(TIMESTAMP_TRUNC(period_start, MINUTE)) AS period_start_micros,
  STRING_AGG(CONCAT(CAST(MOD(UNIX_SECONDS(period_start), 60) AS STRING), '=', CAST(slot_ms AS STRING)), ' ') AS slot_ms_by_second,
  COUNT(*) OVER () AS exported_rows,
  UNIX_MICROS(@read_from) AS exported_from,
  UNIX_MICROS(@read_until) AS exported_until,
  UNIX_MICROS(CURRENT_TIMESTAMP()) AS exported_at
FROM seconds
GROUP BY project_id, reservation, period_start_micros
