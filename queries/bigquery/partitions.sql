-- One time-partitioned table's partitions by month. The view fails above 1,000 tables, and a
-- filter on one name is the documented way round that.
-- To run it in the console, replace PROJECT and DATASET and give the STRING parameter.
SELECT
  table_catalog,
  table_schema,
  table_name,
  SUBSTR(partition_id, 1, 6) AS partition_month,
  storage_tier,
  COUNT(*) AS partition_count,
  IF(COUNT(total_logical_bytes) = COUNT(*), SUM(total_logical_bytes), NULL) AS total_logical_bytes,
  COUNT(*) OVER () AS exported_rows,
  UNIX_MICROS(CURRENT_TIMESTAMP()) AS exported_at
FROM `PROJECT`.`DATASET`.INFORMATION_SCHEMA.PARTITIONS
WHERE table_name = @table_name
GROUP BY table_catalog, table_schema, table_name, partition_month, storage_tier
