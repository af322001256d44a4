-- The jobs that count, each with its cost in Pricing's units, which is NULL where it is unknown.
SELECT jobs.*, jobs.rowid AS job_row, estimated, unpriced,
  CASE WHEN NOT unpriced THEN coalesce(bytes_billed, 0) * per_byte + coalesce(slot_ms, 0) * per_slot_ms END AS cost_units
FROM jobs
JOIN rates USING (billing_class)
WHERE billed_at >= :start AND billed_at < :end AND done AND NOT has_children AND <conditions>
