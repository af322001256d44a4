-- A whole snapshot with no tables still counts: it says that the project has none left.
CREATE OR REPLACE TEMP TABLE places AS
SELECT project, location FROM staged_tables
UNION
SELECT project, location FROM snapshot WHERE whole AND project IS NOT NULL;

-- A dataset has one location, so a table's row replaces any of that day, whatever location it gave.
DELETE FROM table_storage AS old
WHERE day = (SELECT day FROM snapshot)
  AND (
    EXISTS (
      FROM places, snapshot
      WHERE whole AND places.project IS NOT DISTINCT FROM old.project AND places.location = old.location
    )
    OR EXISTS (
      FROM staged_tables AS new
      WHERE new.dataset = old.dataset AND new.table_name = old.table_name AND new.deleted = old.deleted
        AND new.project IS NOT DISTINCT FROM old.project
        AND (NOT old.deleted OR coalesce(abs(epoch_us(new.created_at) - epoch_us(old.created_at)) < 1000000, true))
    )
  );

-- A name recurs when a table was dropped and made again; only one such table is not deleted.
INSERT INTO table_storage BY NAME
SELECT (SELECT day FROM snapshot) AS day, *
FROM staged_tables
QUALIFY row_number() OVER (
  PARTITION BY project, dataset, table_name, deleted, if(deleted, (created_at, active_physical, fail_safe), NULL)
  ORDER BY rowid DESC
) = 1;

-- A job's cost is shared among its tables by their sizes in the first snapshot on or after its day, or else the newest.
INSERT INTO stale_usage
SELECT DISTINCT coalesce(max(old.day) FILTER (old.day < snapshot.day) + 1, DATE '0001-01-01'),
  if(bool_or(old.day > snapshot.day), snapshot.day + 1, DATE '9999-01-01'), 'DETAIL'
FROM places CROSS JOIN snapshot
LEFT JOIN storage_snapshots AS old ON old.project = places.project AND old.location = places.location
GROUP BY places.project, places.location, snapshot.day;

DELETE FROM storage_snapshots AS old
WHERE day = (SELECT day FROM snapshot)
  AND EXISTS (FROM places WHERE places.project IS NOT DISTINCT FROM old.project AND places.location = old.location);

INSERT INTO storage_snapshots SELECT day, taken_at, places.project, places.location FROM places, snapshot;

DELETE FROM dataset_models AS old
WHERE day = (SELECT day FROM snapshot)
  AND EXISTS (FROM staged_models AS new WHERE new.project IS NOT DISTINCT FROM old.project AND new.dataset = old.dataset);

INSERT INTO dataset_models SELECT DISTINCT ON (project, dataset) (SELECT day FROM snapshot), * FROM staged_models;
