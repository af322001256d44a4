-- A dataset without a row here is on logical billing, keeps 168 hours of time travel, and gives its
-- tables no expiration.
SELECT catalog_name, schema_name, option_name, option_value
FROM `PROJECT`.`region-LOCATION`.INFORMATION_SCHEMA.SCHEMATA_OPTIONS
WHERE option_name IN (
  'storage_billing_model', 'max_time_travel_hours', 'default_table_expiration_days', 'default_partition_expiration_days'
)
