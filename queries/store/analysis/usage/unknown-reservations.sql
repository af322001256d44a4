-- By hour, the queries that came without their reservation, in the locations that have one.
SELECT date_trunc('hour', billed_at) AS hour, sum(job_count)::BIGINT AS jobs
FROM jobs
WHERE NOT reservation_known AND done AND NOT has_children AND coalesce(job_type, 'QUERY') = 'QUERY'
  AND location IN (
    SELECT location FROM billing_classes WHERE reservation != 'default-pipeline' UNION SELECT location FROM reservation_periods
  )
GROUP BY ALL
