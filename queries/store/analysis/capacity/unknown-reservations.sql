-- The jobs whose source had no column for their reservation.
SELECT location, sum(job_count)::BIGINT AS jobs
FROM jobs
WHERE billed_at >= :start AND billed_at < :end AND done AND NOT has_children
  AND reservation IS NULL AND NOT coalesce(reservation_known, parent_known)
GROUP BY location
