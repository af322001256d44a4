-- How many of a query's runs could not have reused an earlier one's result. Runs with parameters,
-- and a script's statements, which may use its variables, each count as distinct.
WITH wanted AS (
  SELECT CAST(split_part(item, ' ', 1) AS BIGINT) AS fingerprint, CAST(split_part(item, ' ', 2) AS BIGINT) AS counted_days
  FROM (SELECT unnest(string_split(:queries, ',')) AS item)
),
runs AS MATERIALIZED (
  SELECT jobs.rowid AS job_row, fingerprint, job_count, tables_read,
    if(parameterized = false AND parent_job_id IS NULL, hash(code_hash, location, destination), hash(jobs.rowid)) AS run_key,
    parameterized IS NULL AS parameters_unknown, summed_by IS NOT NULL AS summed,
    hash(project, if(starts_with(edition, 'ENTERPRISE'), '', user_email)) AS cache_owner,
    coalesce(started_at, created_at, billed_at) AS began_at,
    -- A bit for each day, counted back from the end. Other days' runs only leave results to reuse.
    (:endUs - 1 - epoch_us(billed_at)) // 86400000000 AS days_ago, (counted_days >> days_ago) % 2 = 1 AS counted
  FROM jobs JOIN wanted USING (fingerprint)
  WHERE billed_at >= :start AND done AND NOT has_children AND error_reason IS NULL AND cache_hit IS NOT TRUE
),
changes AS (
  SELECT job_row, max(writes.billed_at) AS changed_at, bool_or(writes.summed_by IS NOT NULL) AS changes_summed
  FROM (SELECT job_row, began_at, hash(unnest(tables_read)) AS table_hash FROM runs) AS reads
  ASOF JOIN (
    SELECT hash(split_part(destination, '$', 1)) AS table_hash, billed_at, summed_by FROM jobs
    WHERE billed_at >= :start AND destination IS NOT NULL AND done AND error_reason IS NULL
  ) AS writes ON writes.table_hash = reads.table_hash AND reads.began_at >= writes.billed_at
  GROUP BY job_row
),
-- A cached result lasts until the next write, or for a day. Days begin at the write, not at any midnight.
firsts AS (
  SELECT *, coalesce((epoch_us(began_at) - epoch_us(changed_at)) // 86400000000, days_ago) AS day,
    row_number() OVER (PARTITION BY fingerprint, run_key, changed_at, day ORDER BY began_at) = 1 AS is_first_after_write,
    row_number() OVER (PARTITION BY fingerprint, run_key, changed_at, day, cache_owner ORDER BY began_at) = 1 AS new_to_owner
  FROM (FROM runs LEFT JOIN changes USING (job_row))
)
SELECT fingerprint, sum(job_count)::BIGINT AS runs, bool_and(parameters_unknown) AS parameters_unknown,
  bool_or(summed OR changes_summed IS TRUE) AS summed, count(DISTINCT run_key) AS distinct_runs,
  count(DISTINCT hash(run_key, changed_at, cache_owner, date_trunc('hour', began_at))) AS cached_by_hour,
  count(*) FILTER (new_to_owner) AS cached_by_day,
  count(*) FILTER (is_first_after_write) AS after_writes
FROM firsts
WHERE counted
GROUP BY fingerprint
