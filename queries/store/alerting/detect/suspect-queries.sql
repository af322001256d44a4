SELECT fingerprint
FROM (
  SELECT fingerprint, sum(cost) AS cost, max(cost / greatest(jobs, 1)) AS largest_job
  FROM <jobs> WHERE NOT one_off OR cost >= <job>
  GROUP BY fingerprint, quarter // 4
)
GROUP BY fingerprint
HAVING max(largest_job) >= <job> OR count(*) FILTER (cost >= <month> / 720) >= 2 OR sum(cost) >= <month> / 10
