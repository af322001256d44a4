-- The uses of some tables since a time: see TableUse. A read through any wildcard may be of one of them.
WITH names AS (SELECT unnest(:names) AS name)
SELECT DISTINCT table_name AS name, false AS writes, destination, lpad(lower(hex(fingerprint)), 16, '0') AS fingerprint, reach_days AS lookback_days,
  -- A write that goes back before the review's last hour has brought late jobs.
  (billed_at > :reviewed OR billed_at < date_trunc('hour', CAST(:reviewed AS TIMESTAMP))) AND NOT one_off AS new_repeat,
  tool IS NOT DISTINCT FROM :viewRefresh AS blocks_rename
FROM <reads>
WHERE table_name IN (FROM names) OR ends_with(table_name, '*')
UNION
SELECT name, true, NULL, NULL, NULL, false, streamed
FROM (
  SELECT destination AS name, false AS streamed FROM <jobs> WHERE succeeded
  UNION ALL
  SELECT name, true FROM streamed_days WHERE day >= CAST(CAST(:reviewed AS TIMESTAMP) AS DATE) - 2
)
SEMI JOIN names USING (name)
