-- The last job that ran a query without our knowing which tables it read, and the jobs whose
-- sources the JOBS view never names.
SELECT
  epoch_us(max(billed_at) FILTER (
    NOT has_children AND error_reason IS NULL AND cache_hit IS NOT TRUE AND coalesce(job_type, 'QUERY') = 'QUERY'
    AND (tables_read IS NULL OR (statement_type = 'SCRIPT' AND bytes_billed > 0 AND len(tables_read) = 0))
  )) AS last_unknown_us,
  coalesce(sum(job_count) FILTER (job_type IN ('EXTRACT', 'COPY')), 0)::BIGINT AS extracts,
  list(DISTINCT coalesce(project, '')) FILTER (job_type IN ('EXTRACT', 'COPY')) AS extracting_projects
FROM jobs
WHERE billed_at >= :start AND done
