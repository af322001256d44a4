-- A query that only one dbt model runs goes by that model's name.
SELECT fingerprint, coalesce(model || ' (dbt ' || split_part(name, ' ', 1) || ')', name) AS name, cache_culprit
FROM <shapes>
LEFT JOIN (SELECT fingerprint, any_value(model) AS model FROM derived.dbt_models GROUP BY fingerprint HAVING count(*) = 1) USING (fingerprint)
