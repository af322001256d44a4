SELECT * REPLACE (coalesce(calls_service, false) AS calls_service) FROM billing_classes
