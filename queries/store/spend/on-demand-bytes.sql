SELECT key, location, sum(bytes_billed) AS bytes
FROM <usage>
WHERE billing_class IN (SELECT unnest(CAST(:classes AS INTEGER[])))
GROUP BY ALL
ORDER BY key, location
