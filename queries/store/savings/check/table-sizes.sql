-- Each table's logical bytes, in the last snapshot that has it.
SELECT concat_ws('.', project, dataset, table_name) AS name, active_logical + long_term_logical AS bytes
FROM table_storage
-- Views and external tables store nothing, whatever they read.
WHERE coalesce(table_type, '') NOT IN ('VIEW', 'EXTERNAL')
  AND day >= (SELECT max(day) FROM storage_snapshots) - 31
QUALIFY row_number() OVER (PARTITION BY project, dataset, table_name ORDER BY day DESC, deleted) = 1
  AND NOT deleted AND bytes IS NOT NULL
