SELECT DISTINCT epoch_us(billed_at) // 900000000 * 900000000
FROM jobs
WHERE billed_at >= :start AND billed_at < :end AND done
