-- The present size of every table in one location, dropped ones included.
-- For an organization, the collector reads TABLE_STORAGE_BY_ORGANIZATION.
SELECT
  project_id,
  table_schema,
  table_name,
  table_type,
  UNIX_MICROS(creation_time) AS creation_time_micros,
  deleted,
  total_rows,
  active_logical_bytes,
  long_term_logical_bytes,
  active_physical_bytes,
  long_term_physical_bytes,
  time_travel_physical_bytes,
  fail_safe_physical_bytes
FROM `PROJECT`.`region-LOCATION`.INFORMATION_SCHEMA.TABLE_STORAGE
