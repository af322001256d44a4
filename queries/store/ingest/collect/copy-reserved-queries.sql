-- A query that failed told us nothing of itself, but shows among the jobs if its project is collected.
INSERT INTO reserved_queries
SELECT project, location, reservation, edition, coalesce(started_at, billed_at), billed_at, coalesce(slot_ms, 0)
FROM jobs
WHERE billed_at >= :since AND done AND summed_by IS NULL AND project IS NOT NULL AND labels[:ownLabel] = 'collector'
  AND reservation != 'default-pipeline' AND (error_reason IS NULL OR slot_ms > 0)
EXCEPT
FROM reserved_queries
