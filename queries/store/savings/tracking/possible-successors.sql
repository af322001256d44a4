-- The work that may have replaced some fixed work, or be its rival, likeliest first. A plausible one began about then or later.
WITH runs AS NOT MATERIALIZED (
  SELECT entry, <work> AS work, quarter, cost, "user", origin, split_part(written_table, '$', 1) AS written, <fixed> AS is_fixed FROM <rows>
),
fixed AS MATERIALIZED (FROM runs WHERE is_fixed),
on_same_tables AS (
  SELECT entry FROM derived.table_usage
  WHERE table_id != 0 AND table_id IN (SELECT table_id FROM derived.table_usage SEMI JOIN fixed USING (entry))
),
pieces AS (
  SELECT work, count(DISTINCT quarter // 96) AS days, sum(cost) AS cost, min(quarter) >= epoch_us(<since>) // 900000000 AS is_new,
    bool_or(entry IN (FROM on_same_tables) OR origin IN (SELECT origin FROM fixed) OR written IN (SELECT written FROM fixed)) IS TRUE AS related,
    bool_or("user" IS NULL OR "user" IN (SELECT "user" FROM fixed)) IS TRUE AS same_account
  FROM runs WHERE NOT is_fixed
  GROUP BY work
)
SELECT work, days, is_new AND (related OR (same_account AND days > 1)) AS plausible
FROM pieces
ORDER BY plausible AND days > 1 DESC, related AND days > 1 DESC, plausible DESC, (is_new OR same_account) AND days > 1 DESC, cost DESC NULLS FIRST, work
LIMIT <limit>
