-- A key with a new value for each run, such as dbt_invocation_id, goes last.
SELECT label.key
FROM (SELECT unnest(map_entries(labels)) AS label, cost_units FROM <usage>)
GROUP BY label.key
ORDER BY count(DISTINCT label.value) > 25, sum(cost_units) DESC NULLS LAST, label.key
LIMIT 200
