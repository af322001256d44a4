SELECT tables_read, list_sort(list_transform(map_entries(labels), lambda label: label.key || '=' || label.value)) AS labels
FROM jobs
WHERE billed_at = :at AND job_id = :id AND location = :location AND project IS NOT DISTINCT FROM :project
