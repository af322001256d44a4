-- A WorkHistory for the watched work, for the rest of its workloads, and for what began or stopped in its accounts or on its tables.
WITH days AS (
  SELECT id, day, sum(cost) AS cost, arg_max(entry, coalesce(cost, 0)) AS entry FROM <rows> GROUP BY ALL
),
spans AS (
  SELECT id, min(day) AS first_day, max(day) AS last_day, count(*) AS days, max(day) + least(7, coalesce(max(gap), 1)) < <today> AS stopped,
    sum(cost) AS cost, arg_max(entry, coalesce(cost, 0)) AS entry
  FROM (SELECT *, day - lag(day) OVER (PARTITION BY id ORDER BY day) AS gap FROM days)
  GROUP BY id
),
-- Each is described by its costliest job, since a cache hit lists no tables.
histories AS MATERIALIZED (
  SELECT *, min(first_day) OVER (PARTITION BY if(account IS NULL, hash(workload), hash(id))) AS workload_began
  FROM spans JOIN (SELECT * EXCLUDE (id, day, cost) FROM <rows> WHERE entry IN (SELECT entry FROM spans)) USING (entry)
  WHERE watched OR cost IS DISTINCT FROM 0
),
-- Without their digits, date shards are one table.
reads AS MATERIALIZED (
  SELECT entry, watched, family
  FROM derived.table_usage JOIN histories USING (entry)
  JOIN (SELECT id AS table_id, hash(regexp_replace(name, '\d{6,}', '')) AS family FROM derived.read_tables) USING (table_id)
  WHERE table_id != 0
),
chosen AS MATERIALIZED (
  SELECT *, coalesce(cost / (last_day - first_day + 1), 'infinity') AS daily_cost FROM histories
  WHERE watched OR workload IN (SELECT workload FROM histories WHERE watched AND account IS NULL)
    OR account IN (SELECT account FROM histories WHERE watched)
    OR (days > 1 AND workload_began > 0 AND entry IN (SELECT entry FROM reads WHERE family IN (SELECT family FROM reads WHERE watched)))
  ORDER BY watched DESC, daily_cost DESC, id
  LIMIT (SELECT count(*) FROM histories WHERE watched) + <limit>
)
SELECT id, work, workload, production, account, refresh, tables,
  CAST(workload_began AS BIGINT), CAST(first_day AS BIGINT), CAST(last_day AS BIGINT), days, stopped, coalesce(cost, daily_cost)
FROM chosen
LEFT JOIN (SELECT entry, string_agg(family, ' ') AS tables FROM reads SEMI JOIN chosen USING (entry) GROUP BY entry) USING (entry)
ORDER BY watched DESC, daily_cost DESC, id
