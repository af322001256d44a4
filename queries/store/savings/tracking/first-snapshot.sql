-- A project whose sizes are seldom exported may have its last snapshot long before the period.
SELECT coalesce(min(day), :firstDay)
FROM (SELECT max(day) AS day FROM storage_snapshots WHERE day <= :firstDay AND (project IS NULL OR contains(:keys, project || '.')) GROUP BY project, location)
