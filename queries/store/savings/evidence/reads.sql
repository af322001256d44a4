-- Who has read each table, and into which other table.
SELECT table_name, split_part(destination, '$', 1) AS destination, fingerprint, epoch_us(max(billed_at)) AS last_us,
  avg(reach_days) FILTER (billed_at >= :monthStart) AS mean_reach, max(reach_days) AS longest_reach,
  count(reach_days) = count(*) AS reach_known,
  max(day) - min(day) >= 7 AS over_weeks,
  -- The oldest date in the text has stood still.
  over_weeks AND max(day - reach_days) - min(day - reach_days) <= 1 AS fixed_start
FROM (
  SELECT unnest(tables_read) AS table_name, destination, fingerprint, billed_at, reach_days,
    epoch_us(billed_at) // 86400000000 AS day
  FROM jobs
  WHERE billed_at >= :start AND NOT has_children
)
GROUP BY ALL
