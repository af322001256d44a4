-- Only the last month's matter, and a collection adds one each day.
DELETE FROM streaming_spans
WHERE project = :project AND until_at < CAST(:until AS TIMESTAMP) - INTERVAL 40 DAY
