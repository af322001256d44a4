SELECT minute, sum(jobs) AS jobs FROM seen_minutes GROUP BY minute
