-- Each table's expirations and partition filter. TABLE_OPTIONS has no row for a table without
-- options, so TABLES tells such a table from one that we have not seen.
-- To export it for `querytab import`, replace every PROJECT and LOCATION.
SELECT
  t.table_catalog,
  t.table_schema,
  t.table_name,
  MAX(IF(o.option_name = 'expiration_timestamp', o.option_value, NULL)) AS expiration_timestamp,
  MAX(IF(o.option_name = 'partition_expiration_days', o.option_value, NULL)) AS partition_expiration_days,
  COALESCE(MAX(IF(o.option_name = 'require_partition_filter', o.option_value, NULL)), 'false') AS require_partition_filter,
  UNIX_MICROS(CURRENT_TIMESTAMP()) AS exported_at,
  COUNT(*) OVER () AS exported_rows
FROM `PROJECT`.`region-LOCATION`.INFORMATION_SCHEMA.TABLES AS t
LEFT JOIN `PROJECT`.`region-LOCATION`.INFORMATION_SCHEMA.TABLE_OPTIONS AS o
  ON o.table_schema = t.table_schema AND o.table_name = t.table_name
WHERE t.table_type != 'VIEW'
GROUP BY t.table_catalog, t.table_schema, t.table_name
ORDER BY t.table_schema, t.table_name
LIMIT 100000
