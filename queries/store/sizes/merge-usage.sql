-- A dataset has one location, so its row replaces any of that day, whatever location that gave.
DELETE FROM storage_usage AS old
WHERE EXISTS (
  FROM staged_usage AS new
  WHERE new.day = old.day AND new.project = old.project AND new.dataset = old.dataset AND new.read_at >= old.read_at
);

INSERT INTO storage_usage
SELECT day, project, min(location), dataset, sum(active_logical), sum(long_term_logical),
  sum(active_physical), sum(long_term_physical), max(read_at)
FROM staged_usage
ANTI JOIN storage_usage USING (day, project, dataset)
GROUP BY day, project, dataset;

DELETE FROM storage_records AS old
WHERE kind != 'SNAPSHOT' AND EXISTS (FROM staged_usage AS new WHERE new.day = old.day AND new.project = old.project);

-- A Pacific day is over by 08:00 UTC on the next, and the view lags by about three days.
INSERT INTO storage_records
SELECT day, project, location, if(min(read_at) >= day + INTERVAL 32 HOUR + INTERVAL 3 DAY, 'USAGE', 'EARLY_USAGE')
FROM storage_usage SEMI JOIN staged_usage USING (day, project)
GROUP BY day, project, location;
