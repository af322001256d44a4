-- Chooses, for each of some days, the best record of each project's sizes in each location.

-- Most places have records of the same days. They share a calendar, which is worked out once.
CREATE OR REPLACE TEMP TABLE place_calendars AS
WITH records AS (
  -- Of the days outside the period, only the nearest can matter.
  SELECT project, location, kind, max(if(day < <from>, day, NULL)) AS before, min(if(day > <to>, day, NULL)) AS after,
    list(day) FILTER (day BETWEEN <from> AND <to>) AS during
  FROM storage_records
  GROUP BY project, location, kind
)
SELECT *, dense_rank() OVER (ORDER BY usage, snapshots, early) AS calendar
FROM (
  SELECT project, location, any_value(if(kind = 'USAGE', days, NULL)) AS usage,
    any_value(if(kind = 'SNAPSHOT', days, NULL)) AS snapshots, any_value(if(kind = 'EARLY_USAGE', days, NULL)) AS early
  FROM (SELECT *, list_sort(list_distinct(list_concat([before, after], during))) AS days FROM records)
  GROUP BY project, location
);

CREATE OR REPLACE TEMP TABLE chosen_records AS
WITH neighbours AS (
  SELECT calendar, day, early,
    list_filter(usage, lambda other: other <= day)[-1] AS usage_before, list_filter(usage, lambda other: other >= day)[1] AS usage_after,
    list_filter(snapshots, lambda other: other <= day)[-1] AS snapshot_before, list_filter(snapshots, lambda other: other >= day)[1] AS snapshot_after
  FROM (SELECT DISTINCT calendar, usage, snapshots, early FROM place_calendars),
    (SELECT <from> + CAST(range AS INTEGER) AS day FROM range(<to> - <from> + 1))
),
-- The last record on or before the day, unless that is over 31 days old and a later one is nearer.
nearest AS (
  SELECT calendar, day, early,
    if(usage_before IS NULL OR (day - usage_before > 31 AND usage_after - day < day - usage_before), usage_after, usage_before) AS usage_day,
    if(snapshot_before IS NULL OR (day - snapshot_before > 31 AND snapshot_after - day < day - snapshot_before), snapshot_after, snapshot_before) AS snapshot_day
  FROM neighbours
),
distances AS (
  SELECT *, coalesce(least(abs(usage_day - day), abs(snapshot_day - day)) > 31, true) AS far,
    (usage_day = day OR abs(usage_day - day) < abs(snapshot_day - day) OR snapshot_day IS NULL) IS TRUE AS usage_is_nearer
  FROM nearest
),
-- Usage that was read before Google had finished recording its day is the last resort.
resorts AS (SELECT *, far AND list_contains(early, day) IS TRUE AS takes_early FROM distances)
SELECT calendar, day, takes_early OR usage_is_nearer AS of_usage,
  CASE WHEN takes_early THEN day WHEN usage_is_nearer THEN coalesce(usage_day, early[1]) ELSE snapshot_day END AS record_day,
  CASE WHEN takes_early THEN 'NEAREST_USAGE' WHEN far THEN 'NONE' WHEN NOT usage_is_nearer THEN 'SNAPSHOT'
    WHEN usage_day = day THEN 'USAGE' ELSE 'NEAREST_USAGE' END AS source
FROM resorts;

-- As constants, these let DuckDB skip the other days unread.
SET VARIABLE first_snapshot = (SELECT min(record_day) FROM chosen_records WHERE NOT of_usage);
SET VARIABLE last_snapshot = (SELECT max(record_day) FROM chosen_records WHERE NOT of_usage);

-- Which of four sizes are not zero. NULL if any is unknown.
CREATE OR REPLACE TEMP MACRO tiers(a, b, c, d) AS sign(a) + 2 * sign(b) + 4 * sign(c) + 8 * sign(d);

-- A snapshot imported without its project, or under a guessed location, must not count beside the same dataset's usage.
CREATE OR REPLACE TEMP TABLE counted_as_usage AS
WITH rivals AS MATERIALIZED (
  SELECT used.project, used.location, day, usage.record_day, sized.project AS sized_project
  FROM place_calendars AS used
  JOIN place_calendars AS sized ON sized.project IS NULL OR (sized.project = used.project AND sized.location != used.location)
  JOIN chosen_records AS usage ON usage.calendar = used.calendar
  JOIN chosen_records AS snapshot USING (day)
  WHERE snapshot.calendar = sized.calendar AND usage.of_usage AND usage.source != 'NONE' AND NOT snapshot.of_usage
)
SELECT rivals.day, dataset_id
FROM storage_usage AS used
JOIN rivals ON record_day = used.day AND rivals.project = used.project AND rivals.location = used.location
JOIN stored_datasets AS datasets ON datasets.project IS NOT DISTINCT FROM sized_project AND datasets.dataset = used.dataset;
