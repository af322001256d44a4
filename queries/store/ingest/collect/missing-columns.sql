SELECT source, view_name, column_name, epoch_us(noticed_at) AS noticed_us
FROM missing_columns
WHERE source = coalesce(:source, source) AND noticed_at >= :since
ORDER BY ALL
