-- The queries that read each table, and the tables that they wrote.
CREATE OR REPLACE TEMP TABLE table_reads AS
SELECT split_part(reads.table_name, '$', 1) AS table_name, destination, fingerprint, max(billed_at) AS last, count(*) AS runs,
  count(reach_days) = count(*) AS lookback_known,
  if(lookback_known, avg(reach_days) FILTER (billed_at >= :monthStart), NULL) AS mean_lookback_days,
  if(lookback_known, max(reach_days), NULL) AS max_lookback_days,
  max(day) - min(day) >= 7 AS over_weeks,
  -- The oldest date in the text is the same for every run.
  (over_weeks AND max(day - reach_days) - min(day - reach_days) <= 1) IS TRUE AS fixed_start
FROM (
  SELECT unnest(tables_read) AS table_name, split_part(destination, '$', 1) AS destination, fingerprint, billed_at, reach_days,
    epoch_us(billed_at) // 86400000000 AS day
  FROM jobs
  WHERE billed_at >= :start AND NOT has_children
) AS reads
GROUP BY reads.table_name, destination, fingerprint
