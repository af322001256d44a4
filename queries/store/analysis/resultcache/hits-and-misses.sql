-- For each query with cache hits: how many, and the sums of its misses by kind of job.
SELECT fingerprint, hits, CAST(kind AS BIGINT), <sums>
FROM <misses>
JOIN (SELECT fingerprint, CAST(sum(jobs) AS BIGINT) AS hits FROM <selects> WHERE <is_hit> GROUP BY fingerprint) USING (fingerprint)
GROUP BY fingerprint, hits, kind
ORDER BY fingerprint
