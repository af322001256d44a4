SELECT * REPLACE (lower(reservation) AS reservation), from_at AS "from"
FROM reservation_periods WHERE from_at >= :start AND from_at < :end ORDER BY from_at
