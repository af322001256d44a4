SELECT *, epoch_us(attempted_at) AS attempted_us, epoch_us(succeeded_at) AS succeeded_us
FROM collection_status
ORDER BY source, view_name
