-- For each project that is due, and each week, the creation times of its queries that lack their text.
-- Times that were asked about before are left out, except the last three days, in which jobs may have shown up late.
SELECT project, CAST(date_trunc('week', created_at) AS DATE) AS week, min(created_at) AS from_at, max(created_at) + INTERVAL 1 SECOND AS until_at
FROM jobs
LEFT JOIN text_sources USING (project, location)
WHERE location = :location AND project IS NOT NULL AND billed_at >= :oldest AND created_at >= :oldest
  AND text_id IS NULL AND job_type = 'QUERY' AND summed_by IS NULL
  AND coalesce(attempted_at <= if(refused, CAST(:refusedBefore AS TIMESTAMP), CAST(:triedBefore AS TIMESTAMP)), true)
  AND coalesce(created_at < asked_from OR created_at >= asked_until - INTERVAL 3 DAY, true)
GROUP BY ALL
ORDER BY week DESC, project
