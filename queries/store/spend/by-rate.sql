SELECT billing_class, location_assumed, sum(job_count)::BIGINT AS jobs, sum(cost_units) AS cost_units
FROM <usage>
GROUP BY ALL
