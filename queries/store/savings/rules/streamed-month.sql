SELECT min(day) AS first, max(day) AS last, count(DISTINCT day) AS days, list(DISTINCT name) AS tables
FROM streamed_days
WHERE day < :today AND day >= CAST(:today AS DATE) - CAST(:days AS INTEGER)
