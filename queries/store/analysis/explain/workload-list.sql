-- Some of the workloads of two periods, numbered from 0, each with its runs and its sums by period and kind of job.
WITH ranked AS MATERIALIZED (
  SELECT workload, row_number() OVER (ORDER BY measure DESC NULLS LAST, earlier_cost DESC NULLS LAST, workload) - 1 AS position
  FROM (
    SELECT workload, <measure> AS measure, earlier_cost FROM <costs>
    ORDER BY measure DESC NULLS LAST, earlier_cost DESC NULLS LAST, workload LIMIT <limit> OFFSET <skipped>
  )
),
chosen AS MATERIALIZED (
  SELECT position, is_later, (<compared>) IS TRUE AS compared, kind, jobs, bytes, slot_ms, charge, run, runs, task
  FROM (SELECT *, true AS is_later FROM <now> UNION ALL SELECT *, false FROM <before>) JOIN ranked USING (workload)
)
SELECT position, workload, run_count, is_later, compared, CAST(kind AS BIGINT), jobs, bytes, slot_ms, charge
FROM ranked
JOIN (SELECT position, is_later, compared, kind, <sums> FROM chosen GROUP BY ALL) USING (position)
LEFT JOIN (SELECT position, <runs> AS run_count FROM chosen WHERE is_later GROUP BY position) USING (position)
