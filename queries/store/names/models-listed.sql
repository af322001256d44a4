-- The models of the manifest's own project that ran in dbt's last week of stored jobs, and whether it lists them.
WITH ran AS (
  SELECT origin, billed_at FROM jobs
  WHERE starts_with(origin, (SELECT any_value(replace(source, 'dbt: ', 'dbt: model.')) || '.' FROM staged_descriptions))
)
SELECT substr(origin, length('dbt: ') + 1) AS name, origin IN (SELECT workload FROM staged_descriptions) AS found
FROM ran WHERE billed_at > (SELECT max(billed_at) FROM ran) - INTERVAL 7 DAY
GROUP BY origin
