-- The finished jobs, without scripts whose statements count instead, summed by quarter-hour and job group.
-- GroupColumn generates the columns whose hash identifies a group.
CREATE OR REPLACE TEMP TABLE cells AS
WITH entries AS (
  SELECT jobs.rowid AS job_row, jobs.*, epoch_us(billed_at) // 900000000 AS quarter, share, charge
  FROM jobs LEFT JOIN charges ON charges.job_row = jobs.rowid
  WHERE billed_at >= :start AND billed_at < :end AND done AND NOT has_children
  UNION ALL
  -- The capacity charge for what a job used before the day on which it ended.
  SELECT job_row, jobs.* REPLACE (0 AS job_count, 0 AS bytes_billed, 0 AS slot_ms), quarter, share, charge
  FROM jobs JOIN carried ON carried.job_row = jobs.rowid
  WHERE make_timestamp(quarter * 900000000) >= :start AND make_timestamp(quarter * 900000000) < :end AND charge > 0
)
SELECT
  quarter,
  -- Jobs with SQL text are kept apart from those without, and single jobs from summed rows, whose mean
  -- would hide a job that stands out.
  CAST(hash(<columns>, text_id IS NULL, summed_by IS NULL) >> 1 AS BIGINT) AS group_hash,
  sum(job_count)::BIGINT AS jobs,
  coalesce(sum(bytes_billed), 0)::BIGINT AS bytes_billed,
  coalesce(sum(slot_ms), 0)::BIGINT AS slot_ms,
  coalesce(sum(charge), 0)::BIGINT AS charge,
  min(job_row) AS job_row
FROM entries
LEFT JOIN cache_misses USING (job_row)
GROUP BY ALL
