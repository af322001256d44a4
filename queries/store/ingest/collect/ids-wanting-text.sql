SELECT job_id
FROM jobs
WHERE project = :project AND location = :location AND billed_at >= :from AND created_at >= :from AND created_at < :until
  AND text_id IS NULL AND job_type = 'QUERY' AND summed_by IS NULL
ORDER BY bytes_billed DESC NULLS LAST, slot_ms DESC NULLS LAST, job_id
LIMIT :jobs
