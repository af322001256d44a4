-- A dataset without a row here is on logical billing.
SELECT catalog_name, schema_name, option_name, option_value
FROM `PROJECT`.`region-LOCATION`.INFORMATION_SCHEMA.SCHEMATA_OPTIONS
WHERE option_name = 'storage_billing_model'
