-- The jobs that pay the Analysis SKU for each byte. Training a model may pay another.
CREATE OR REPLACE TEMP VIEW on_demand_jobs AS
SELECT rowid AS job_row, project, location, job_id, id_hash, billed_at, bytes_billed, billing_class
FROM jobs
WHERE done AND NOT has_children AND summed_by IS NULL AND project IS NOT NULL
  AND billing_class IN (
    SELECT billing_class FROM billing_classes
    WHERE reservation IS NULL
      AND edition IS NULL
      AND coalesce(job_type, 'QUERY') = 'QUERY'
      AND statement_type IS DISTINCT FROM 'CREATE_MODEL'
      AND coalesce(error_reason, 'stopped') = 'stopped'
      AND cache_hit IS NOT true
  );
