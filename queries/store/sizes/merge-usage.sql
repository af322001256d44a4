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
