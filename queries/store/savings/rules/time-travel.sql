-- The datasets that are, or may be, on physical billing.
SELECT dataset_name, max(location) AS location, model, known_sum(least_time_travel) AS bytes
FROM review_tables
WHERE is_base AND model IS DISTINCT FROM 'LOGICAL'
GROUP BY dataset_name, model
ORDER BY model NULLS FIRST, dataset_name
