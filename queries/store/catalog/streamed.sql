-- Each table's own last weeks, so that one whose stream has stopped still shows when it did.
SELECT * REPLACE (CAST(day AS VARCHAR) AS day)
FROM streamed_days
QUALIFY streamed_days.day >= max(streamed_days.day) OVER (PARTITION BY name) - 45
ORDER BY name, day, api
