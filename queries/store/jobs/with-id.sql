-- Retention's sums have no hash.
SELECT <columns> FROM jobs WHERE id_hash IN (:hash, 0) AND job_id = :id ORDER BY billed_at
