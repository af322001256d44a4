-- Exports this project's table sizes, with each dataset's billing model and options, for `querytab import`.
-- For another location, replace every region-us below.
--
--   bq query --nouse_legacy_sql --format=json --max_rows=100000000 < export-storage.sql > storage.json
SELECT
  t.project_id,
  'region-us' AS location,
  t.table_schema,
  t.table_name,
  t.table_type,
  UNIX_MICROS(t.creation_time) AS creation_time_micros,
  t.deleted,
  t.total_rows,
  t.active_logical_bytes,
  t.long_term_logical_bytes,
  t.active_physical_bytes,
  t.long_term_physical_bytes,
  t.time_travel_physical_bytes,
  t.fail_safe_physical_bytes,
  -- No option means logical, unless the dataset has been dropped with its options.
  IF(t.deleted, o.model, COALESCE(o.model, 'LOGICAL')) AS storage_billing_model,
  IF(t.deleted, o.hours, COALESCE(o.hours, '168')) AS max_time_travel_hours,
  o.table_days AS default_table_expiration_days,
  o.partition_days AS default_partition_expiration_days,
  COUNT(*) OVER () AS exported_rows,
  UNIX_MICROS(CURRENT_TIMESTAMP()) AS exported_at
FROM `region-us`.INFORMATION_SCHEMA.TABLE_STORAGE AS t
LEFT JOIN (
  SELECT
    schema_name,
    MAX(IF(option_name = 'storage_billing_model', option_value, NULL)) AS model,
    MAX(IF(option_name = 'max_time_travel_hours', option_value, NULL)) AS hours,
    MAX(IF(option_name = 'default_table_expiration_days', option_value, NULL)) AS table_days,
    MAX(IF(option_name = 'default_partition_expiration_days', option_value, NULL)) AS partition_days
  FROM `region-us`.INFORMATION_SCHEMA.SCHEMATA_OPTIONS
  GROUP BY schema_name
) AS o ON o.schema_name = t.table_schema
