-- The queries that read each table, and the tables that they wrote.
CREATE OR REPLACE TEMP TABLE table_reads AS
SELECT table_name, destination, fingerprint, max(billed_at) AS last, count(*) AS runs,
  count(reach_days) = count(*) AS lookback_known,
  if(lookback_known, avg(reach_days) FILTER (billed_at >= <month_start>), NULL) AS mean_lookback_days,
  if(lookback_known, max(reach_days), NULL) AS max_lookback_days,
  max(day) - min(day) >= 7 AS over_weeks,
  -- The oldest date in the text is the same for every run.
  (over_weeks AND max(day - reach_days) - min(day - reach_days) <= 1) IS TRUE AS fixed_start
FROM (SELECT *, epoch_us(billed_at) // 86400000000 AS day FROM <reads>)
GROUP BY table_name, destination, fingerprint
