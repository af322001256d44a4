-- Hourly sums leave the costliest jobs whole. Daily ones do not, so beside them the largest is unknown.
SELECT if(bool_or(summed_by = 'DAY'), NULL, coalesce(max(bytes_billed) FILTER (summed_by IS NULL), 0))
FROM jobs
WHERE project IS NOT DISTINCT FROM :project AND billed_at >= :start AND billed_at < :end AND NOT has_children
