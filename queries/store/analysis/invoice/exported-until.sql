-- The time of the newest export. For a file without export times, the start of its newest Pacific day.
SELECT epoch_us(greatest(max(exported_at), CAST(max(day) AS TIMESTAMP) + INTERVAL 8 HOUR)) FROM invoice_lines
