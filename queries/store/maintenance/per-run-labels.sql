-- Keys such as dbt_invocation_id: of many values, few of which come back on another day. A customer's id does come back.
SELECT label.key
FROM (SELECT unnest(map_entries(labels)) AS label, CAST(billed_at AS DATE) AS day FROM jobs WHERE billed_at >= :start AND billed_at < :end)
GROUP BY label.key
HAVING count(DISTINCT label.value) > 250 AND count(DISTINCT (label.value, day)) < 1.5 * count(DISTINCT label.value)
