-- The schedulers that started some jobs, with the most jobs first.
SELECT scheduler
FROM (SELECT <job> AS job, billed_at, scheduler FROM jobs WHERE billed_at >= <start> AND billed_at < <end> AND scheduler IS NOT NULL)
SEMI JOIN <usage> USING (job, billed_at)
GROUP BY scheduler ORDER BY count(*) DESC, scheduler LIMIT 100
