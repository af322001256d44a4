DELETE FROM idle_tables
WHERE verdict != 'IDLE'
  OR NOT EXISTS (
    FROM (SELECT unnest(:datasets) AS dataset_name, unnest(:locations) AS location) AS seen
    WHERE seen.dataset_name = idle_tables.dataset_name AND seen.location = idle_tables.location
  )
