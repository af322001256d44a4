-- The largest tables of some datasets, each dataset in its newest snapshot.
SELECT datasets.name AS dataset_name, tables.*
FROM latest_tables AS tables
JOIN (SELECT *, concat(project || '.', dataset) AS name FROM stored_datasets WHERE name IN (SELECT unnest(string_split(:datasets, chr(10))))) AS datasets USING (dataset_id)
WHERE day = newest_day
ORDER BY greatest(active_logical + long_term_logical, active_physical + long_term_physical + coalesce(fail_safe, 0)) DESC NULLS LAST, day, dataset_name, table_name
LIMIT :rows
