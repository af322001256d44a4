-- The largest tables that are partitioned by time.
-- A dataset's name goes into BigQuery's SQL as an identifier, so its form is checked here.
SELECT stored.project, dataset, table_name
FROM table_storage AS stored
JOIN table_layouts AS layout ON layout.name = concat_ws('.', stored.project, dataset, table_name)
WHERE stored.location = :location AND list_contains(string_split(:projects, chr(10)), stored.project)
  AND day = (SELECT max(day) FROM storage_snapshots WHERE project = stored.project AND location = :location)
  AND NOT deleted AND coalesce(table_type, '') NOT IN ('CLONE', 'SNAPSHOT') AND regexp_full_match(dataset, '\w+')
  AND active_logical + long_term_logical >= :minBytes
  AND (
    partition_column = '_partitiontime'
    OR column_types[list_position(column_names, partition_column)] IN ('DATE', 'DATETIME', 'TIMESTAMP')
  )
ORDER BY active_logical + long_term_logical DESC, layout.name
LIMIT :tables
