-- The tables that no snapshot shows to have changed in some days, and whether each is known to be idle.
CREATE OR REPLACE TEMP TABLE idle_tables AS
SELECT stored.name, dataset_name, stored.project, stored.location, day, cost,
  CASE
    WHEN NOT older_than(stored, :days) THEN 'AGE_UNKNOWN'
    -- Any known read counts, even one from before the days in question.
    WHEN last_read IS NOT NULL OR writes.last >= :since OR options.expires_at IS NOT NULL THEN 'IN_USE'
    -- Streams and transfers write without a job.
    WHEN active_logical IS DISTINCT FROM 0 AND stored.first_day > day - CAST(:days AS INTEGER) THEN 'FEW_SNAPSHOTS'
    -- A table older than its dataset's default expiration cannot be subject to it.
    WHEN options.name IS NULL AND day - known_since <= defaults.table_expiration_days THEN 'NO_OPTIONS'
    WHEN cost IS NULL THEN 'NO_COST'
    ELSE 'IDLE'
  END AS verdict
FROM review_tables AS stored
ANTI JOIN streamed_tables AS streamed ON streamed.name = stored.name
LEFT JOIN last_reads AS reads ON reads.name = stored.name
LEFT JOIN table_writes AS writes ON writes.table_name = stored.name
LEFT JOIN table_options AS options ON options.name = stored.name
LEFT JOIN dataset_options AS defaults ON defaults.name = dataset_name
WHERE is_base AND purpose = :purpose AND NOT resized_within(stored, :days) AND (older_than(stored, :days) OR created_on IS NULL)
