SELECT * REPLACE (CAST(day AS VARCHAR) AS day)
FROM streamed_days
WHERE streamed_days.day >= CAST(:firstDay AS DATE) AND name IN (SELECT unnest(string_split(:keys, chr(10))))
