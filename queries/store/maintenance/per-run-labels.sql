-- Label keys with many values, few of which recur on another day: dbt_invocation_id, but not a customer's id.
SELECT label.key
FROM (SELECT unnest(map_entries(labels)) AS label, CAST(billed_at AS DATE) AS day FROM jobs WHERE billed_at >= :start AND billed_at < :end)
GROUP BY label.key
HAVING count(DISTINCT label.value) > 250 AND count(DISTINCT (label.value, day)) < 1.5 * count(DISTINCT label.value)
