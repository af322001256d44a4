SELECT coalesce(max(bytes_billed // job_count), 0)
FROM jobs
WHERE project IS NOT DISTINCT FROM :project AND billed_at >= :start AND billed_at < :end AND NOT has_children
