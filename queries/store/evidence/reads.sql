-- Who has read each table, and into which other table.
SELECT table_name, split_part(destination, '$', 1) AS destination, fingerprint, epoch_us(max(billed_at)) AS last_us,
  avg(reach_days) FILTER (billed_at >= :monthStart) AS mean_reach, max(reach_days) AS longest_reach,
  count(reach_days) = count(*) AS reach_known
FROM (
  SELECT unnest(tables_read) AS table_name, destination, fingerprint, billed_at, reach_days
  FROM jobs
  WHERE billed_at >= :start AND NOT has_children
)
GROUP BY ALL
