-- The tables that may have old partitions which never expire, in batches; and a count of those that cannot be checked.
WITH judged AS (
  SELECT stored.name,
    CASE
      WHEN layout.name IS NULL THEN 'NO_LAYOUT'
      WHEN (
        partition_column = '_partitiontime'
        OR column_types[list_position(column_names, partition_column)] IN ('DATE', 'DATETIME', 'TIMESTAMP')
      ) IS NOT TRUE THEN NULL
      WHEN options.name IS NULL THEN 'NO_OPTIONS'
      WHEN oldest IS NULL THEN 'NO_PARTITIONS'
      WHEN cost IS NULL THEN 'NO_COST'
      WHEN partition_expiration_days IS NULL AND expires_at IS NULL AND last_day(oldest) < day - CAST(:keptDays AS INTEGER) THEN 'OLD'
    END AS verdict
  FROM review_tables AS stored
  LEFT JOIN table_layouts AS layout USING (name)
  LEFT JOIN table_options AS options USING (name)
  LEFT JOIN (SELECT name, min(month) AS oldest FROM partition_months GROUP BY name) USING (name)
  WHERE is_base AND NOT is_shard AND coalesce(cost >= :minimum, true)
)
SELECT verdict, tables, names
FROM (
  SELECT verdict, count(*) AS tables, min(name, 3) AS names FROM judged WHERE verdict != 'OLD' GROUP BY verdict
  UNION ALL
  SELECT 'OLD', count(*), list(name ORDER BY name)
  FROM (SELECT name, row_number() OVER (ORDER BY name) // 1000 AS batch FROM judged WHERE verdict = 'OLD')
  GROUP BY batch
)
ORDER BY names[1]
