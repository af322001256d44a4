-- A day's totals only grow, so the larger of two readings has seen more of the day.
MERGE INTO streamed_days AS old
USING (SELECT DISTINCT ON (name, day, api) * FROM staged_catalog ORDER BY row_count DESC) AS new
USING (name, day, api)
WHEN MATCHED AND new.row_count >= old.row_count THEN UPDATE
WHEN NOT MATCHED THEN INSERT
