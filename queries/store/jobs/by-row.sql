SELECT * EXCLUDE (labels), rowid AS job_row,
  epoch_us(created_at) AS created_us, epoch_us(started_at) AS started_us, epoch_us(billed_at) AS billed_us,
  list_sort(list_transform(map_entries(labels), lambda label: label.key || '=' || label.value)) AS label_pairs
FROM jobs
WHERE rowid IN (<rows>)
