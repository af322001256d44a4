FROM jobs WHERE id_hash = :hash AND job_id = :id
UNION ALL
-- Retention's sums have no hash.
FROM jobs WHERE starts_with(:id, 'rollup_') AND id_hash = 0 AND job_id = :id
