-- The long series of date shards that any of these reads is of. One that nothing reads has no spend
-- at stake, so one of those is enough to show that there are series.
WITH reads AS (SELECT unnest(:read) AS name),
series AS (
  SELECT name[:-9] AS prefix, count(*) AS shards, CAST(coalesce(sum(stored.active_logical + stored.long_term_logical), 0) AS BIGINT) AS bytes,
    max(name) AS newest, list(name ORDER BY name) FILTER (name IN (FROM reads)) AS "read",
    -- The collector reads the columns of one shard only. Any tag on any shard counts.
    arg_max(name, list_position(['UNKNOWN', 'NONE', 'SOME'], policy_tags)) AS tagged
  FROM review_tables AS stored
  LEFT JOIN table_layouts USING (name)
  WHERE is_base AND is_shard AND purpose = 'SHARD'
  GROUP BY prefix
  -- Google Analytics writes these, and gives no choice.
  HAVING shards >= :minShards AND NOT regexp_matches(prefix, '\.(analytics_\d+\.[a-z_]+|\d+\.ga_sessions_)$')
)
FROM series
WHERE len("read") > 0 OR prefix || '*' IN (FROM reads) OR prefix = (SELECT min(prefix) FROM series)
ORDER BY prefix
