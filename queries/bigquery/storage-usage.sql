-- Each dataset's billable storage by Pacific day, in MiB-seconds. Google keeps 90 days. For
-- `querytab import`, replace PROJECT and LOCATION, and run:
--
--   bq query --nouse_legacy_sql --format=json --max_rows=100000000 \
--     --parameter=read_from:TIMESTAMP:2026-07-01 < storage-usage.sql > storage-usage.json
SELECT
  usage_date,
  project_id,
  table_schema,
  SUM(billable_active_logical_usage) AS billable_active_logical_usage,
  SUM(billable_long_term_logical_usage) AS billable_long_term_logical_usage,
  SUM(billable_active_physical_usage) AS billable_active_physical_usage,
  SUM(billable_long_term_physical_usage) AS billable_long_term_physical_usage,
  COUNT(*) OVER () AS exported_rows,
  UNIX_MICROS(CURRENT_TIMESTAMP()) AS exported_at
FROM `PROJECT`.`region-LOCATION`.INFORMATION_SCHEMA.TABLE_STORAGE_USAGE_TIMELINE
WHERE usage_date >= DATE(@read_from)
  -- collector: AND usage_date < DATE(@read_until)
GROUP BY usage_date, project_id, table_schema
