-- A snapshot from before the thinned days sends the thinning back there.
SELECT (SELECT count(*) FROM table_sizes) AS sizes, max(day) AS newest,
  least(coalesce((SELECT CAST(value AS DATE) FROM properties WHERE name = 'sizes-thinned-until'), min(day)), (SELECT min(day) FROM staged_parts)) AS thinned_until
FROM storage_snapshots
