-- The stored tables that each of these names could stand for, with or without a project before it.
-- A table's size is from the last snapshot that has it; a wildcard's is that of all that it matches.
WITH wanted AS (
  SELECT written, regexp_extract(written, '([^.]*)[.][^.]*$', 1) AS dataset, regexp_extract(written, '[^.]*$') AS table_name
  FROM (SELECT unnest(:names) AS written)
),
matched AS MATERIALIZED (
  SELECT table_id, project, dataset, stored.table_name
  FROM stored_tables AS stored JOIN (FROM stored_datasets SEMI JOIN wanted USING (dataset)) USING (dataset_id)
  WHERE (dataset, stored.table_name) IN (SELECT (dataset, table_name) FROM wanted)
    OR dataset IN (SELECT dataset FROM wanted WHERE table_name LIKE '%*')
),
sizes AS (
  SELECT matched.project, dataset, table_name, active_logical + long_term_logical AS bytes
  FROM table_sizes JOIN matched USING (table_id)
  -- Views and external tables store nothing, whatever they read.
  WHERE coalesce(table_type, '') NOT IN ('VIEW', 'EXTERNAL') AND last_day >= :firstDay
  QUALIFY row_number() OVER (PARTITION BY table_id ORDER BY last_day DESC, deleted) = 1 AND NOT deleted AND bytes IS NOT NULL
),
known AS (
  FROM sizes
  UNION ALL
  SELECT project, split_part(name, '.', -2), split_part(name, '.', -1), NULL FROM table_layouts
)
SELECT concat_ws('.', project, dataset, wanted.table_name) AS name, CAST(sum(bytes) AS BIGINT) AS bytes
FROM (SELECT DISTINCT dataset, table_name FROM wanted) AS wanted
JOIN known USING (dataset)
WHERE known.table_name = wanted.table_name OR (wanted.table_name LIKE '%*' AND starts_with(known.table_name, wanted.table_name[:-2]))
GROUP BY project, dataset, wanted.table_name
