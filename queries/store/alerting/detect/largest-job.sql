-- The most bytes that one job of a project was billed for. Hourly roll-ups keep the costliest jobs
-- as rows of their own. Daily ones do not, so the result is null if the period has any.
SELECT if(bool_or(summed_by = 'DAY'), NULL, coalesce(max(bytes_billed) FILTER (summed_by IS NULL), 0))
FROM jobs
WHERE project IS NOT DISTINCT FROM :project AND billed_at >= :start AND billed_at < :end AND NOT has_children
