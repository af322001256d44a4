-- The largest tables of some datasets, each dataset in one snapshot.
SELECT *, concat(day, ' ', project || '.', dataset) AS dataset_key
FROM billable_tables
WHERE day >= CAST(:firstDay AS DATE) AND dataset_key IN (SELECT unnest(string_split(:datasets, chr(10))))
ORDER BY greatest(active_logical + long_term_logical, active_physical + long_term_physical + coalesce(fail_safe, 0)) DESC NULLS LAST, dataset_key, table_name
LIMIT :rows
