-- What the detailed Cloud Billing export charges some jobs for: those whose bytes JOBS hides.
SELECT
  CAST(DATE(usage_start_time, 'America/Los_Angeles') AS STRING) AS usage_date,
  charge.sku.description AS sku_description,
  charge.project.id AS project_id,
  charge.location.location AS location_location,
  cost_type,
  charge.usage.unit AS usage_unit,
  charge.usage.amount AS usage_amount,
  charge.resource.name AS resource_name,
  charge.resource.global_name AS resource_global_name
FROM `PROJECT.DATASET.BILLING_EXPORT` AS charge
WHERE _PARTITIONTIME >= TIMESTAMP_SUB(@read_from, INTERVAL 4 DAY)
  AND _PARTITIONTIME >= @written_from AND _PARTITIONTIME < @written_until
  AND charge.service.description = 'BigQuery' AND STARTS_WITH(charge.sku.description, 'Analysis')
  AND (
    REGEXP_EXTRACT(charge.resource.name, r'([^/]+)$') IN UNNEST(@job_ids)
    OR REGEXP_EXTRACT(charge.resource.global_name, r'([^/]+)$') IN UNNEST(@job_ids)
  )
