-- What each project's jobs of each billing class used, among those that a reservation would carry.
SELECT coalesce(project, '') AS project, billing_class, sum(job_count)::BIGINT AS jobs,
  coalesce(sum(bytes_billed), 0)::BIGINT AS bytes_billed, coalesce(sum(slot_ms), 0)::BIGINT AS slot_ms,
  coalesce(sum(slot_ms * (epoch(billed_at) - epoch(coalesce(started_at, created_at, billed_at)))) FILTER (summed_by IS NULL), 0) AS slot_ms_seconds,
  coalesce(sum(slot_ms) FILTER (coalesce(started_at, created_at) IS NULL OR summed_by IS NOT NULL), 0)::BIGINT AS untimed_slot_ms
FROM jobs
WHERE billed_at >= :start AND billed_at < :end AND location = :location AND done AND NOT has_children
  AND if(reservation IS NULL, coalesce(job_type, 'QUERY') = 'QUERY', reservation != 'default-pipeline')
GROUP BY ALL
ORDER BY project
