SELECT <columns> FROM jobs WHERE id_hash = :hash AND job_id = :id ORDER BY billed_at
