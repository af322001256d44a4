-- For each of the view's daily partitions, the window that holds the jobs last seen unfinished.
-- The extra second allows for an import that dropped fractions.
SELECT epoch_us(min(created_at)) AS from_us, epoch_us(max(created_at) + INTERVAL 1 SECOND) AS until_us
FROM jobs
WHERE NOT done AND created_at IS NOT NULL AND location = :location AND (:project IS NULL OR project = :project)
GROUP BY CAST(created_at AS DATE)
ORDER BY from_us DESC
