-- The jobs that count, summed by quarter of an hour and profile. A profile goes by the hash of its
-- columns, and is then read from any one of its jobs.
CREATE OR REPLACE TEMP TABLE cells AS
WITH entries AS (
  SELECT jobs.rowid AS job_row, jobs.*, epoch_us(billed_at) // 900000000 AS quarter, share, charge
  FROM jobs LEFT JOIN charges ON charges.job_row = jobs.rowid
  WHERE billed_at >= :start AND billed_at < :end AND done AND NOT has_children
  UNION ALL
  SELECT job_row, jobs.* REPLACE (0 AS job_count, 0 AS bytes_billed, 0 AS slot_ms), quarter, share, charge
  FROM jobs JOIN carried ON carried.job_row = jobs.rowid
  WHERE make_timestamp(quarter * 900000000) >= :start AND make_timestamp(quarter * 900000000) < :end AND charge > 0
)
SELECT
  quarter,
  CAST(
    hash(
      billing_class, price_epoch(billed_at), share, project, location_assumed, user_email, labels IS NULL,
      list_filter(map_entries(labels), lambda label: NOT list_contains(getvariable('omitted_labels'), label.key)),
      tables_read IS NULL, tables_read, destination, fingerprint, text_id IS NULL, tool, origin, cache_miss,
      -- Or a sum would water down the cost of a job that stands out.
      summed_by IS NULL
    ) >> 1 AS BIGINT
  ) AS profile,
  sum(job_count)::BIGINT AS jobs,
  coalesce(sum(bytes_billed), 0)::BIGINT AS bytes_billed,
  coalesce(sum(slot_ms), 0)::BIGINT AS slot_ms,
  coalesce(sum(charge), 0)::BIGINT AS charge,
  min(job_row) AS job_row
FROM entries
LEFT JOIN cache_misses USING (job_row)
GROUP BY ALL
