-- Picks the jobs in the narrow derived table, and only then reads their many columns.
WITH picked AS MATERIALIZED (
  SELECT *, row_number() OVER (ORDER BY sort_key <direction> NULLS LAST, billed_at DESC, job) - 1 AS position
  FROM (
    SELECT <order> AS sort_key, job, billed_at, project, location, kind, charge + carried AS charge
    FROM derived.usage
    WHERE job IS NOT NULL AND <filter> AND <show>
    ORDER BY sort_key <direction> NULLS LAST, billed_at DESC, job
    LIMIT <rows> OFFSET <skipped>
  )
)
SELECT position, kind, charge, <columns>
FROM (SELECT *, <job> AS job FROM jobs WHERE billed_at >= <start> AND billed_at < <end>) AS jobs
JOIN picked USING (billed_at, job, location)
WHERE picked.project IS NOT DISTINCT FROM jobs.project
