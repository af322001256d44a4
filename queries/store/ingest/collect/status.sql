SELECT *, epoch_us(attempted_at) AS attempted_us, epoch_us(succeeded_at) AS succeeded_us
FROM collection_status
WHERE source = :source AND view_name = :view
