SELECT CAST(min(day) AS VARCHAR) AS oldest, CAST(max(day) AS VARCHAR) AS newest
FROM (SELECT day FROM storage_snapshots UNION ALL SELECT day FROM storage_usage)
HAVING count(*) > 0
