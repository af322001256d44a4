-- What became of each successful SELECT: a hit, a first run, or a repeated miss with its reason.
CREATE OR REPLACE TEMP TABLE cache_outcomes AS
WITH selects AS MATERIALIZED (
  SELECT job_row, job_count, cost_units, unpriced, user_email, fingerprint, cache_hit, code_hash, location,
    destination, tables_read, coalesce(started_at, created_at, billed_at) AS began_at
  FROM <usage>
  WHERE statement_type = 'SELECT' AND error_reason IS NULL AND cache_hit IS NOT NULL
),
-- The runs that could have filled the cache. They need not pass the filter.
runs AS MATERIALIZED (
  SELECT jobs.rowid AS job_row, fingerprint, code_hash, exact_hash, location, project,
    coalesce(started_at, created_at, billed_at) AS began_at,
    -- Enterprise editions share the cache among a project's users.
    if(starts_with(edition, 'ENTERPRISE'), '', user_email) AS owner,
    CASE WHEN NOT unpriced THEN coalesce(bytes_billed, 0) * per_byte + coalesce(slot_ms, 0) * per_slot_ms END AS cost_units
  FROM jobs
  JOIN rates USING (billing_class)
  WHERE done AND statement_type = 'SELECT' AND error_reason IS NULL AND NOT cache_hit AND code_hash IS NOT NULL
    AND billed_at >= CAST(:start AS TIMESTAMP) - to_days(CAST(:lookbackDays AS INTEGER) + 1) AND billed_at < :end
    AND code_hash IN (SELECT code_hash FROM selects)
),
repeats AS MATERIALIZED (
  SELECT job_row,
    lag(began_at) OVER (PARTITION BY code_hash, location ORDER BY began_at, job_row) AS anyone_ran_at,
    lag(began_at) OVER (PARTITION BY code_hash, location, project, owner ORDER BY began_at, job_row) AS owner_ran_at,
    lag(began_at) OVER (PARTITION BY exact_hash, location, project, owner ORDER BY began_at, job_row) AS same_text_ran_at
  FROM runs
  QUALIFY anyone_ran_at > began_at - to_days(CAST(:lookbackDays AS INTEGER))
),
changes AS (
  SELECT job_row, max(writes.billed_at) AS changed_at
  FROM (SELECT job_row, began_at, unnest(tables_read) AS table_name FROM selects SEMI JOIN repeats USING (job_row)) AS reads
  ASOF JOIN (
    SELECT destination, billed_at FROM jobs
    WHERE destination IS NOT NULL AND done AND error_reason IS NULL
      AND billed_at >= CAST(:start AS TIMESTAMP) - to_days(CAST(:lookbackDays AS INTEGER) + 1) AND billed_at < :end
  ) AS writes ON writes.destination = reads.table_name AND reads.began_at >= writes.billed_at
  GROUP BY job_row
),
-- A hit saved what the last run of the same query cost.
savings AS (
  SELECT hits.job_row, runs.cost_units AS saved_units
  FROM (FROM selects WHERE cache_hit) AS hits
  ASOF JOIN runs ON runs.code_hash = hits.code_hash AND runs.location = hits.location AND hits.began_at >= runs.began_at
  WHERE runs.began_at > hits.began_at - to_days(CAST(:lookbackDays AS INTEGER))
)
SELECT job_count, cost_units, unpriced, user_email, fingerprint, saved_units, cache_culprit,
  -- A result is kept for "about 24 hours"; the margin lets a daily schedule count as expired.
  began_at - INTERVAL '23 hours 30 minutes' AS expired_before,
  greatest(expired_before, changed_at) AS fresh_since,
  CASE
    WHEN cache_hit THEN 'HIT'
    WHEN code_hash IS NULL THEN 'UNCHECKED'
    WHEN anyone_ran_at IS NULL THEN 'FIRST_RUN'
    WHEN cache_blocker = 'NON_DETERMINISTIC' THEN cache_blocker
    WHEN destination IS NOT NULL THEN 'DESTINATION_TABLE'
    WHEN cache_blocker IS NOT NULL THEN cache_blocker
    WHEN changed_at > anyone_ran_at THEN 'TABLE_CHANGED'
    WHEN anyone_ran_at < expired_before THEN 'EXPIRED'
    WHEN same_text_ran_at >= fresh_since THEN 'UNKNOWN'
    WHEN owner_ran_at >= fresh_since THEN 'COMMENTS_OR_SPACING'
    ELSE 'ANOTHER_USER'
  END AS outcome
FROM selects
LEFT JOIN repeats USING (job_row)
LEFT JOIN changes USING (job_row)
LEFT JOIN savings USING (job_row)
LEFT JOIN query_shapes USING (fingerprint)
