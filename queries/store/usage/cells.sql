-- The jobs that count, summed by quarter of an hour and profile. A profile goes by the hash of its
-- columns, and is then read from any one of its jobs.
CREATE OR REPLACE TEMP TABLE cells AS
SELECT
  epoch_us(billed_at) // 900000000 AS quarter,
  CAST(
    hash(
      billing_class, project, location_assumed, user_email, labels IS NULL,
      list_filter(map_entries(labels), lambda label: NOT list_contains(getvariable('omitted_labels'), label.key)),
      tables_read IS NULL, tables_read, destination, fingerprint, text_id IS NULL, tool, origin, cache_miss
    ) >> 1 AS BIGINT
  ) AS profile,
  sum(job_count)::BIGINT AS jobs,
  coalesce(sum(bytes_billed), 0)::BIGINT AS bytes_billed,
  coalesce(sum(slot_ms), 0)::BIGINT AS slot_ms,
  min(jobs.rowid) AS job_row
FROM jobs
LEFT JOIN cache_misses ON cache_misses.job_row = jobs.rowid
WHERE billed_at >= :start AND billed_at < :end AND done AND NOT has_children
GROUP BY ALL
