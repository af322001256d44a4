SELECT *, epoch_us(from_at) AS from_us FROM reservation_periods WHERE from_at >= :start AND from_at < :end ORDER BY from_at
