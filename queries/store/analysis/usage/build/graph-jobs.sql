-- Each job, finished or not, with the table that it was to write.
SELECT entry, quarter, billed_at, jobs, "user", project, tool, fingerprint, one_off, reach_days, statement,
  workload, environment, run, candidate_table,
  split_part(written_table, '$', 1) AS destination, done AND error_reason IS NULL AS succeeded, cache_hit IS TRUE AS cache_hit, any_bytes,
  tables_hash IS NULL AS reads_nothing,
  succeeded AND cache_hit IS NOT TRUE AND coalesce(job_type, 'QUERY') = 'QUERY'
    AND (gaps & <tables_gap> != 0 OR (statement = 'SCRIPT' AND bytes > 0 AND reads_nothing) IS TRUE) AS reads_unknown,
  -- The JOBS view never names the source of these.
  (done AND job_type IN ('EXTRACT', 'COPY')) IS TRUE AS copies
FROM derived.usage JOIN derived.kinds USING (kind) LEFT JOIN billing_classes USING (billing_class)
WHERE <quarters> AND job IS NOT NULL
