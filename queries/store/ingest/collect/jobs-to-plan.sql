-- The costliest recent queries whose stages are not stored yet.
-- The jobs are ranked before those that have a plan are left out, so that a second run finds none.
SELECT job_id, created_at
FROM (
  SELECT job_id, id_hash, created_at
  FROM jobs
  WHERE location = :location AND (:project IS NULL OR project = :project)
    AND billed_at >= :endedFrom AND created_at >= :createdFrom
    AND done AND summed_by IS NULL AND slot_ms > 0 AND fingerprint IS NOT NULL AND labels[:ownLabel] IS NULL
    AND job_type = 'QUERY' AND statement_type IS DISTINCT FROM 'SCRIPT'
  QUALIFY row_number() OVER (PARTITION BY fingerprint ORDER BY slot_ms DESC, job_id) <= :perFingerprint
  ORDER BY slot_ms DESC, job_id
  LIMIT :jobs
)
ANTI JOIN job_stages USING (id_hash, job_id)
