SELECT * REPLACE (CAST(day AS VARCHAR) AS day)
FROM streamed_days
WHERE name IN (SELECT unnest(:names)) AND streamed_days.day >= :from
ORDER BY name, day, api
