-- Keys such as dbt_invocation_id, which have too many values to keep in memory for every reader.
SELECT label.key
FROM (SELECT unnest(map_entries(labels)) AS label FROM jobs WHERE billed_at >= :start AND billed_at < :end)
GROUP BY label.key
HAVING approx_count_distinct(label.value) > 250
