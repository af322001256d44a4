-- Merges the rows of each table that end in some days of one month, for as long as only its size changes.
CREATE OR REPLACE TEMP TABLE thinned AS
WITH snapshots AS (
  SELECT project, location, day, lead(day) OVER (place ORDER BY day) AS next_day, max(day) OVER place AS newest
  FROM storage_snapshots WINDOW place AS (PARTITION BY project, location)
),
-- What a fix saves is measured day by day.
watched AS (
  SELECT table_id FROM stored_tables JOIN stored_datasets USING (dataset_id)
  WHERE concat_ws('.', project, dataset, table_name) IN (
    SELECT unnest(CAST(promise -> '$.meter.keys' AS VARCHAR[])) FROM (SELECT promise FROM fixes UNION ALL SELECT promise FROM findings)
  )
),
marked AS (
  SELECT sizes.rowid AS id, table_id, first_day,
    coalesce(
      lead((first_day, sizes.location, table_type, created_at)) OVER later IS NOT DISTINCT FROM (next_day, sizes.location, table_type, created_at)
        AND lead(active_logical + long_term_logical) OVER later != active_logical + long_term_logical,
      false
    ) AS absorbed
  FROM table_sizes AS sizes
  JOIN snapshots ON snapshots.project = sizes.project AND snapshots.location = sizes.location AND day = last_day
  ANTI JOIN watched USING (table_id)
  WHERE last_day >= <from> AND last_day < <until> AND last_day < newest - <detailedDays> AND NOT deleted
  WINDOW later AS (PARTITION BY table_id ORDER BY first_day)
)
SELECT id, absorbed, first_day, min(first_day) OVER (PARTITION BY table_id, run) AS run_from
FROM (SELECT *, count_if(NOT absorbed) OVER (PARTITION BY table_id ORDER BY first_day DESC) AS run FROM marked)
QUALIFY absorbed OR run_from < first_day;

MERGE INTO table_sizes AS sizes USING thinned ON id = sizes.rowid
WHEN MATCHED AND absorbed THEN DELETE
WHEN MATCHED THEN UPDATE SET first_day = run_from;

DELETE FROM properties WHERE name = 'sizes-thinned-until';
INSERT INTO properties VALUES ('sizes-thinned-until', CAST(<until> AS VARCHAR));
