-- Stores the staged tables. Their days may come before days that are stored.

INSERT INTO stored_datasets (dataset_id, project, dataset)
SELECT (SELECT count(*) FROM stored_datasets) + row_number() OVER (ORDER BY project, dataset), *
FROM (SELECT project, dataset FROM staged_tables SEMI JOIN staged_parts USING (part) EXCEPT SELECT project, dataset FROM stored_datasets);

CREATE TEMP VIEW staged_in_datasets AS
SELECT dataset_id, day, turn, staged.rowid AS position, staged.* EXCLUDE (part, dataset)
FROM staged_tables AS staged
JOIN staged_parts USING (part)
JOIN stored_datasets AS datasets ON datasets.project IS NOT DISTINCT FROM staged.project AND datasets.dataset = staged.dataset;

INSERT INTO stored_tables
SELECT (SELECT count(*) FROM stored_tables) + row_number() OVER (ORDER BY dataset_id, table_name), *, false
FROM (SELECT DISTINCT dataset_id, table_name FROM staged_in_datasets ANTI JOIN stored_tables USING (dataset_id, table_name));

-- Every snapshot of the projects that have a new one. A whole snapshot with no tables still counts: it says that none is left.
-- A stretch is a day with new rows, or all the days between two of those.
CREATE TEMP TABLE days AS
WITH new AS (
  SELECT day, places.project, places.location, taken_at, if(whole, turn, NULL) AS whole_turn
  FROM (
    SELECT part, project, location FROM staged_tables UNION SELECT part, project, location FROM staged_parts WHERE whole AND project IS NOT NULL
  ) AS places
  JOIN staged_parts USING (part)
),
days AS (
  SELECT day, project, location, max(taken_at) AS taken_at, max(whole_turn) AS whole_turn, bool_or(stored) IS TRUE AS stored,
    bool_or(max(taken_at) IS NOT NULL) OVER (PARTITION BY project, day) AS is_new
  FROM (FROM new UNION ALL BY NAME SELECT day, project, location, true AS stored FROM storage_snapshots)
  GROUP BY day, project, location
  QUALIFY bool_or(max(taken_at) IS NOT NULL) OVER (PARTITION BY project)
)
SELECT *, count_if(is_new OR after_new) OVER (PARTITION BY project, location ORDER BY day) AS stretch
FROM (
  SELECT *, lag(is_new, 1, false) OVER place AS after_new, lag(day) OVER place AS day_before, lead(day) OVER place AS day_after
  FROM days WINDOW place AS (PARTITION BY project, location ORDER BY day)
);

-- The stored rows that a new day may cut, replace or prolong are taken out, cut into stretches, and put back with the new ones.
CREATE TEMP TABLE reach AS
SELECT project, location, min(coalesce(day_before, day)) AS from_day, max(coalesce(day_after, day)) AS to_day FROM days WHERE is_new GROUP BY ALL;

SET VARIABLE reach_from = (SELECT min(from_day) FROM reach);

CREATE TEMP VIEW within_reach AS
SELECT old.rowid AS id, old.*
FROM table_sizes AS old
JOIN reach ON reach.project IS NOT DISTINCT FROM old.project AND reach.location = old.location
WHERE last_day >= from_day AND first_day <= to_day AND last_day >= getvariable('reach_from');

CREATE TEMP TABLE pieces AS
WITH stretches AS (
  SELECT project, location, CAST(stretch AS INTEGER) AS stretch, min(day) AS from_day, max(day) AS to_day, bool_or(stored) AS stored,
    bool_or(is_new) AS is_new, max(whole_turn) AS whole_turn
  FROM days GROUP BY ALL
)
SELECT sizes.* EXCLUDE (id, first_day, sized_from, last_day), stretch, is_new, turn < whole_turn AS wiped,
  greatest(first_day, from_day) AS first_day, greatest(sized_from, from_day) AS sized_from, least(last_day, to_day) AS last_day,
  sized_from <= from_day AS joins_before, last_day >= to_day AND sized_from <= to_day AS joins_after
FROM (
  SELECT *, 0 AS turn FROM within_reach
  UNION ALL BY NAME
  SELECT table_id, staged.* EXCLUDE (table_name, day, position), day AS first_day, day AS sized_from, day AS last_day
  FROM staged_in_datasets AS staged JOIN stored_tables USING (dataset_id, table_name)
  -- A name recurs when a table was dropped and made again; only one such table is not deleted.
  WHERE position IN (
    SELECT max(position) FROM staged_in_datasets
    GROUP BY turn, dataset_id, table_name, deleted, if(deleted, created_at, NULL), if(deleted, active_physical, NULL), if(deleted, fail_safe, NULL)
  )
) AS sizes
JOIN stretches ON stretches.project IS NOT DISTINCT FROM sizes.project AND stretches.location = sizes.location
  AND first_day <= to_day AND last_day >= from_day AND (stored OR turn > 0);

INSERT INTO changed_sizes SELECT DISTINCT first_day, dataset_id FROM pieces WHERE turn > 0 OR wiped;

DELETE FROM table_sizes WHERE rowid IN (SELECT id FROM within_reach);

INSERT INTO table_sizes BY NAME
WITH replaced AS (
  -- A dataset has one location, so a table's row replaces any of that day, whatever location it gave.
  SELECT old.rowid FROM pieces AS old JOIN pieces AS new USING (table_id, first_day, deleted)
  WHERE old.is_new AND new.turn > old.turn
    AND (NOT deleted OR coalesce(abs(epoch_us(new.created_at) - epoch_us(old.created_at)) < 1000000, true))
),
marked AS (
  SELECT *, count_if(starts) OVER (PARTITION BY table_id ORDER BY location, content, first_day) AS run
  FROM (
    SELECT table_id, dataset_id, project, location, first_day, sized_from, last_day, content,
      (joins_before AND lag(if(joins_after, stretch, NULL)) OVER same = stretch - 1 AND lag((location, content)) OVER same IS NOT DISTINCT FROM (location, content)) IS NOT TRUE AS starts
    FROM (
      SELECT *, struct_pack(table_type, created_at, deleted, total_rows, active_logical, long_term_logical, active_physical, long_term_physical, time_travel, fail_safe) AS content
      FROM pieces WHERE wiped IS NOT TRUE AND rowid NOT IN (FROM replaced)
    )
    WINDOW same AS (PARTITION BY table_id ORDER BY location, content, first_day)
  )
)
SELECT table_id, dataset_id, project, location, unnest(content), first_day, sized_from, last_day
FROM (
  SELECT table_id, dataset_id, project, location, content, min(first_day) AS first_day, min(sized_from) AS sized_from, max(last_day) AS last_day
  FROM marked GROUP BY table_id, dataset_id, project, location, content, run
)
ORDER BY last_day, table_id;

-- A job's cost is shared among its tables by their sizes in the first snapshot on or after its day, or else the newest.
INSERT INTO stale_usage
SELECT DISTINCT coalesce(day_before + 1, DATE '0001-01-01'), if(day_after IS NULL, DATE '9999-01-01', day + 1), 'DETAIL'
FROM days WHERE taken_at IS NOT NULL;

MERGE INTO storage_snapshots AS old
USING (SELECT day, taken_at, project, location FROM days WHERE taken_at IS NOT NULL) AS new
ON new.day = old.day AND new.project IS NOT DISTINCT FROM old.project AND new.location = old.location
WHEN MATCHED THEN UPDATE SET taken_at = new.taken_at
WHEN NOT MATCHED THEN INSERT;

INSERT INTO changed_projects SELECT DISTINCT project FROM reach;
