-- The uses of some tables since a time: see TableUse. A read through any wildcard may be of one of them.
WITH recent AS NOT MATERIALIZED (FROM jobs WHERE billed_at >= :start AND NOT has_children),
names AS (SELECT unnest(:names) AS name),
reads AS (
  SELECT split_part(unnest(tables_read), '$', 1) AS name, destination, fingerprint, reach_days, tool,
    -- A write that goes back before the review's last hour has brought late jobs.
    billed_at > :reviewed OR billed_at < date_trunc('hour', CAST(:reviewed AS TIMESTAMP)) AS is_new
  FROM recent
)
SELECT DISTINCT name, false AS writes, split_part(destination, '$', 1) AS destination, lpad(lower(hex(fingerprint)), 16, '0') AS fingerprint,
  reach_days AS lookback_days,
  is_new AND (fingerprint IN (SELECT fingerprint FROM derived.usage WHERE billed_at >= :start AND one_off)) IS NOT TRUE AS new_repeat,
  tool IS NOT DISTINCT FROM :viewRefresh AS blocks_rename
FROM reads
WHERE name IN (FROM names) OR ends_with(name, '*')
UNION
SELECT name, true, NULL, NULL, NULL, false, streamed
FROM (
  SELECT split_part(destination, '$', 1) AS name, false AS streamed FROM recent WHERE done AND error_reason IS NULL
  UNION ALL
  SELECT name, true FROM streamed_days WHERE day >= CAST(CAST(:reviewed AS TIMESTAMP) AS DATE) - 2
)
SEMI JOIN names USING (name)
