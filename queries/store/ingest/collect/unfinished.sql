-- For each of the view's daily partitions, the whole minutes that hold the jobs last seen unfinished.
SELECT epoch_us(date_trunc('minute', min(created_at))) AS from_us, epoch_us(date_trunc('minute', max(created_at)) + INTERVAL 1 MINUTE) AS until_us
FROM jobs
WHERE NOT done AND created_at IS NOT NULL AND location = :location AND (:project IS NULL OR project = :project)
GROUP BY CAST(created_at AS DATE)
ORDER BY from_us DESC
