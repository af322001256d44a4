SELECT * REPLACE (strftime(month, '%Y-%m') AS month) FROM partition_months ORDER BY name, month
