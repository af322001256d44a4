-- The datasets that are in their project's last snapshot but one, and not in its last.
SELECT datasets.project, datasets.location, dataset
FROM stored_datasets AS datasets
SEMI JOIN (SELECT project, location, max(day, 2)[2] AS day FROM storage_snapshots GROUP BY ALL) AS previous
  ON previous.project IS NOT DISTINCT FROM datasets.project AND previous.location = datasets.location AND day = newest_day
