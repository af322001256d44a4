-- BigQuery's part of the Cloud Billing export, standard or detailed, by day, SKU and project. It takes
-- whole invoice months, because late usage and corrections go on the invoice that is still open.
-- For `querytab import`, replace the table's name, and run:
--
--   bq query --nouse_legacy_sql --format=json --max_rows=100000000 \
--     --parameter=read_from:TIMESTAMP:2026-07-01 < billing-export.sql > invoice.json
WITH charges AS (
  SELECT
    billing_account_id,
    charge.invoice.month AS invoice_month,
    CAST(DATE(usage_start_time, 'America/Los_Angeles') AS STRING) AS usage_date,
    charge.service.description AS service_description,
    charge.sku.description AS sku_description,
    -- Notebooks and Spark are billed as an edition's slots, and only this label says so.
    TO_JSON_STRING(ARRAY(SELECT label FROM UNNEST(charge.labels) AS label WHERE label.key = 'goog-bq-feature-type')) AS labels_json,
    charge.project.id AS project_id,
    charge.location.location AS location_location,
    cost_type,
    currency,
    currency_conversion_rate,
    charge.usage.unit AS usage_unit,
    charge.usage.amount AS used,
    CAST(cost AS NUMERIC) AS charged,
    CAST(cost_at_list AS NUMERIC) AS listed,
    (SELECT SUM(CAST(credit.amount AS NUMERIC)) FROM UNNEST(charge.credits) AS credit WHERE credit.type = 'FREE_TIER') AS free_tier,
    (SELECT SUM(CAST(credit.amount AS NUMERIC)) FROM UNNEST(charge.credits) AS credit WHERE credit.type = 'DISCOUNT') AS discount,
    (SELECT SUM(CAST(credit.amount AS NUMERIC)) FROM UNNEST(charge.credits) AS credit) AS credited,
    export_time
  FROM `PROJECT.DATASET.BILLING_EXPORT` AS charge
  WHERE _PARTITIONTIME >= TIMESTAMP_SUB(TIMESTAMP_TRUNC(@read_from, MONTH), INTERVAL 2 DAY)
    -- collector: AND _PARTITIONTIME >= @written_from AND _PARTITIONTIME < @written_until
    AND charge.invoice.month >= FORMAT_TIMESTAMP('%Y%m', @read_from)
    AND STARTS_WITH(LOWER(charge.service.description), 'bigquery')
)
SELECT
  billing_account_id, invoice_month, usage_date, service_description, sku_description, labels_json, project_id,
  location_location, cost_type, currency, currency_conversion_rate, usage_unit,
  SUM(used) AS usage_amount,
  SUM(charged) AS cost,
  IF(COUNT(listed) = COUNT(*), SUM(listed), NULL) AS cost_at_list,
  COALESCE(SUM(free_tier), 0) AS free_tier_credits,
  COALESCE(SUM(discount), 0) AS discount_credits,
  COALESCE(SUM(credited), 0) AS all_credits,
  UNIX_MICROS(MAX(export_time)) AS export_micros,
  COUNT(*) OVER () AS exported_rows
FROM charges
GROUP BY
  billing_account_id, invoice_month, usage_date, service_description, sku_description, labels_json, project_id,
  location_location, cost_type, currency, currency_conversion_rate, usage_unit
