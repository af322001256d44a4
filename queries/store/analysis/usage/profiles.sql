-- Columns are in the order in which ProfileReader reads them.
SELECT
  profile, billing_class, project, location_assumed, user_email,
  CAST(to_json(map_from_entries(
    list_filter(map_entries(labels), lambda label: NOT list_contains(getvariable('omitted_labels'), label.key))
  )) AS VARCHAR),
  CAST(to_json(tables_read) AS VARCHAR),
  destination, fingerprint, query_shapes.name, cache_culprit, tool, origin, cache_miss,
  price_epoch(billed_at), coalesce(share, 0)
FROM jobs
JOIN new_profiles ON new_profiles.job_row = jobs.rowid
LEFT JOIN cache_misses ON cache_misses.job_row = jobs.rowid
LEFT JOIN charges ON charges.job_row = jobs.rowid
LEFT JOIN query_shapes USING (fingerprint)
