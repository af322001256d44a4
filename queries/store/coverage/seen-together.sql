SELECT day - DATE '1970-01-01' AS day, CAST(sum(jobs) AS BIGINT) AS jobs, CAST(bit_or(minutes) AS VARCHAR) AS minutes
FROM seen_together
GROUP BY seen_together.day
