-- The time of the last query whose tables are unknown, and the extract and copy jobs, whose sources
-- the JOBS view never names.
SELECT
  max(billed_at) FILTER (
    NOT has_children AND error_reason IS NULL AND cache_hit IS NOT TRUE AND coalesce(job_type, 'QUERY') = 'QUERY'
    AND (tables_read IS NULL OR (statement_type = 'SCRIPT' AND bytes_billed > 0 AND len(tables_read) = 0))
  ) AS last_unknown,
  coalesce(sum(job_count) FILTER (job_type IN ('EXTRACT', 'COPY')), 0)::BIGINT AS extracts,
  list(DISTINCT coalesce(project, '')) FILTER (job_type IN ('EXTRACT', 'COPY')) AS extracting_projects
FROM jobs
WHERE billed_at >= :start AND done
