-- When each workload ran each query, by UTC day, within which every daily total lies. A job is timed by the start of its
-- run, so that a run is never cut in two. The query is NULL for jobs that do not show what the workload runs.
WITH timed AS (
  SELECT workload, fingerprint, jobs, statement, billed_at, quarter // 96 AS date, run, <failed> AS failed, <without_text> AS without_text
  FROM <usage> WHERE jobs > 0
),
runs AS (
  SELECT workload, run, date, min(billed_at) AS began_at, arg_max(failed, (billed_at, NOT failed)) AS run_failed
  FROM timed WHERE run IS NOT NULL GROUP BY ALL
),
queries AS (
  SELECT workload, date, in_doubt, if(in_doubt OR NOT (<has_edits>), NULL, fingerprint) AS query,
    coalesce(min(statement), '') AS statement_type,
    min(coalesce(began_at, billed_at)) AS first_at, max(coalesce(began_at, billed_at)) AS last_at, sum(jobs) AS jobs
  FROM (SELECT *, failed OR without_text OR run_failed IS TRUE AS in_doubt FROM timed LEFT JOIN runs USING (workload, run, date))
  GROUP BY workload, date, in_doubt, query
)
SELECT workload, query, statement_type, CAST(date AS BIGINT), epoch_us(first_at), epoch_us(last_at), CAST(jobs AS BIGINT),
  NOT bool_or(in_doubt) OVER (PARTITION BY workload, date)
FROM queries
ORDER BY workload, first_at, query
