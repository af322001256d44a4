-- The largest tables that are partitioned by time.
-- A dataset's name goes into BigQuery's SQL as an identifier, so its form is checked here.
SELECT datasets.project, dataset, table_name
FROM latest_tables AS stored
JOIN stored_datasets AS datasets USING (dataset_id)
JOIN table_layouts AS layout USING (name)
WHERE stored.location = :location AND list_contains(string_split(:projects, chr(10)), datasets.project)
  AND NOT deleted AND NOT is_copy AND regexp_full_match(dataset, '\w+')
  AND active_logical + long_term_logical >= :minBytes
  AND (
    partition_column = '_partitiontime'
    OR column_types[list_position(column_names, partition_column)] IN ('DATE', 'DATETIME', 'TIMESTAMP')
  )
ORDER BY active_logical + long_term_logical DESC, layout.name
LIMIT :tables
