-- The hours of the jobs that have just moved to a dashboard or a Look.
SELECT DISTINCT epoch_us(billed_at) // 3600000000 FROM jobs
WHERE tool = 'Looker' AND labels['looker-context-history_slug'] IN (SELECT slug FROM merged_history WHERE workload IS DISTINCT FROM former_workload)
