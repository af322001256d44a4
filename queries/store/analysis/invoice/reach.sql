-- How far the export has come. Without export times, the start of its newest day stands in.
SELECT epoch_us(greatest(max(exported_at), CAST(max(day) AS TIMESTAMP) + INTERVAL 8 HOUR)) FROM invoice_lines
