-- The reason for each miss of a query that had run before, with the same literals or a timestamp
-- of the same hour. A miss without text is UNCHECKED, as is one whose earlier runs may be in sums;
-- a first run has no row.
CREATE OR REPLACE TEMP TABLE cache_misses AS
WITH after_sums AS (
  SELECT project, location, day + CAST(unnest(range(<lookback_days> + 1)) AS INTEGER) AS day
  FROM (SELECT DISTINCT project, location, CAST(hour AS DATE) AS day FROM summed_hours WHERE hour >= <history_start> AND hour < <day_end>)
),
obscured AS MATERIALIZED (
  SELECT job_row
  FROM (
    SELECT rowid AS job_row, project, location, CAST(billed_at AS DATE) AS day FROM jobs
    WHERE billed_at >= <start> AND billed_at < <end> AND code_hash IS NOT NULL
      AND done AND statement_type = 'SELECT' AND error_reason IS NULL AND NOT cache_hit
  )
  SEMI JOIN after_sums USING (project, location, day)
),
misses AS NOT MATERIALIZED (
  SELECT rowid AS job_row, * FROM jobs
  WHERE billed_at >= <history_start> AND billed_at < <day_end>
    AND done AND statement_type = 'SELECT' AND error_reason IS NULL AND NOT cache_hit
),
wanted AS MATERIALIZED (
  SELECT code_hash, hour_hash FROM misses WHERE billed_at >= <start> AND billed_at < <end>
),
alike AS MATERIALIZED (
  SELECT job_row, billed_at, code_hash, exact_hash, fingerprint, hour_hash, hash(location) AS place,
    coalesce(started_at, created_at, billed_at) AS began_at,
    -- A run that ends on a later UTC day comes after this day's runs, so that their reasons do not
    -- depend on whether that day has arrived.
    greatest(began_at, date_trunc('day', billed_at)) AS turn,
    -- Enterprise editions share the cache among a project's users.
    hash(location, project, if(starts_with(edition, 'ENTERPRISE'), '', user_email)) AS owner
  FROM misses
  WHERE job_row IN (
    SELECT job_row FROM misses SEMI JOIN wanted USING (code_hash) WHERE billed_at >= <recent>
    UNION ALL
    SELECT job_row FROM misses SEMI JOIN wanted USING (hour_hash) WHERE billed_at >= <recent>
    UNION ALL
    -- Of the runs whose results have long expired, only the last matters.
    SELECT arg_max(job_row, greatest(coalesce(started_at, created_at, billed_at), date_trunc('day', billed_at)))
    FROM misses SEMI JOIN wanted USING (code_hash) WHERE billed_at < <recent> GROUP BY code_hash, location
  )
),
runs AS (
  FROM alike
  WHERE code_hash IN (SELECT code_hash FROM alike GROUP BY code_hash HAVING count(*) > 1)
    OR hour_hash IN (SELECT hour_hash FROM alike GROUP BY hour_hash HAVING count(*) > 1)
),
repeats AS MATERIALIZED (
  SELECT earlier.*, fingerprint, destination, tables_read, parameterized
  FROM (
    SELECT job_row, began_at,
      lag(began_at) OVER (PARTITION BY code_hash, place ORDER BY turn, job_row) AS anyone_ran_at,
      lag(began_at) OVER (PARTITION BY code_hash, owner ORDER BY turn, job_row) AS owner_ran_at,
      lag(began_at) OVER (PARTITION BY exact_hash, owner ORDER BY turn, job_row) AS same_text_ran_at,
      if(hour_hash IS NULL, NULL, lag(began_at) OVER (PARTITION BY fingerprint, hour_hash, owner ORDER BY turn, job_row)) AS same_hour_ran_at,
      coalesce(anyone_ran_at > began_at - to_days(<lookback_days>), false) AS ran_before
    FROM runs
    QUALIFY billed_at >= <start> AND billed_at < <end> AND (ran_before OR same_hour_ran_at IS NOT NULL)
  ) AS earlier
  JOIN (FROM misses WHERE billed_at >= <start>) USING (job_row)
),
changes AS (
  SELECT job_row, max(writes.billed_at) AS changed_at
  FROM (SELECT job_row, began_at, hash(unnest(tables_read)) AS table_hash FROM repeats) AS reads
  ASOF JOIN (
    SELECT hash(destination) AS table_hash, max(billed_at) AS billed_at FROM jobs
    WHERE billed_at >= <history_start> AND billed_at < <end> AND destination IS NOT NULL AND done AND error_reason IS NULL
    GROUP BY table_hash, greatest(billed_at, <recent>)
  ) AS writes ON writes.table_hash = reads.table_hash AND reads.began_at >= writes.billed_at
  GROUP BY job_row
)
SELECT job_row,
  CASE
    WHEN NOT ran_before THEN 'MOVING_TIME'
    WHEN cache_blocker = 'NON_DETERMINISTIC' THEN cache_blocker
    WHEN destination IS NOT NULL THEN 'DESTINATION_TABLE'
    WHEN cache_blocker IS NOT NULL THEN cache_blocker
    WHEN changed_at > anyone_ran_at THEN 'TABLE_CHANGED'
    WHEN anyone_ran_at < expired_before THEN 'EXPIRED'
    WHEN parameterized OR same_text_ran_at >= greatest(expired_before, changed_at) THEN 'UNKNOWN'
    WHEN owner_ran_at >= greatest(expired_before, changed_at) THEN 'COMMENTS_OR_SPACING'
    ELSE 'ANOTHER_USER'
  END AS cache_miss,
  cache_culprit
-- A result is kept for "about 24 hours"; the margin lets a daily schedule count as expired.
FROM (SELECT *, began_at - INTERVAL '23 hours 30 minutes' AS expired_before FROM repeats)
LEFT JOIN changes USING (job_row)
LEFT JOIN (FROM query_shapes WHERE fingerprint IN (SELECT fingerprint FROM repeats)) USING (fingerprint)
ANTI JOIN obscured USING (job_row)
-- A moving timestamp is the reason only where rounding it would have made a hit.
WHERE ran_before OR (
  cache_blocker IS NULL AND destination IS NULL AND NOT parameterized AND same_hour_ran_at >= greatest(expired_before, changed_at)
)
UNION ALL
SELECT job_row, 'UNCHECKED', NULL FROM obscured
UNION ALL
SELECT job_row, 'UNCHECKED', NULL FROM misses WHERE code_hash IS NULL AND billed_at >= <start> AND billed_at < <end>
