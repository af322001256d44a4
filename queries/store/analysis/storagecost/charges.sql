-- What is billed on the days of choose-records.sql. Datasets are summed only with those that use the same tiers,
-- so that a sum lacks a price just when each of its parts does. Each record is summed before it is given its days.
WITH usage AS (
  SELECT day AS record_day, project, location, <dataset> AS dataset, count(*) AS datasets, sum(COLUMNS('^((active|long_term)_.*)')) AS "\1",
    tiers(active_logical, long_term_logical, active_physical, long_term_physical) AS tiers
  FROM storage_usage
  WHERE <filter> AND day IN (SELECT record_day FROM chosen_records WHERE of_usage)
  GROUP BY ALL
),
-- The datasets that need not be told apart go by the number of one of them.
datasets AS MATERIALIZED (
  SELECT dataset_id, project, location, <dataset> AS dataset, calendar,
    min(dataset_id) OVER (PARTITION BY calendar, location, <project>, <dataset>, alone) AS sum_id
  FROM stored_datasets
  JOIN (SELECT project AS of_project, location, calendar FROM place_calendars) USING (location)
  LEFT JOIN (SELECT DISTINCT dataset_id, dataset_id AS alone FROM counted_as_usage) USING (dataset_id)
  WHERE of_project IS NOT DISTINCT FROM project AND <filter>
),
snapshots AS (
  SELECT day AS record_day, sum_id AS dataset_id, count(*) AS datasets, sum(COLUMNS('^((active|long_term)_.*)')) AS "\1",
    tiers(active_logical, long_term_logical, active_physical, long_term_physical) AS tiers
  FROM (
    SELECT day, sum_id,
      -- Clones are left out of every cost, so a dataset of them adds nothing here, not an unknown.
      -- Nor does one that was dropped before its model was seen.
      CASE WHEN model = 'PHYSICAL' THEN 0 WHEN model = 'LOGICAL' OR active_logical + long_term_logical = 0 THEN active_logical END AS active_logical,
      if(model = 'PHYSICAL', 0, long_term_logical) AS long_term_logical,
      if(model = 'PHYSICAL', active_physical + coalesce(fail_safe, 0), 0) AS active_physical,
      if(model = 'PHYSICAL', long_term_physical, 0) AS long_term_physical
    FROM dataset_sizes JOIN datasets USING (dataset_id)
    WHERE day BETWEEN getvariable('first_snapshot') AND getvariable('last_snapshot')
  )
  GROUP BY ALL
)
SELECT <day> AS day, <project> AS project, location, dataset, source, CAST(sum(datasets) AS BIGINT) AS datasets,
  if(tiers IS NULL, NULL, CAST(sum(COLUMNS('^((active|long_term)_.*)')) AS BIGINT)) AS "\1", CAST(0 AS BIGINT) AS time_travel, CAST(0 AS BIGINT) AS fail_safe
FROM (
  FROM usage JOIN (SELECT project, location, calendar FROM place_calendars) USING (project, location) JOIN chosen_records USING (calendar, record_day) WHERE of_usage
  UNION ALL BY NAME
  FROM snapshots JOIN (FROM datasets WHERE dataset_id = sum_id) USING (dataset_id)
  JOIN chosen_records USING (calendar, record_day) ANTI JOIN counted_as_usage USING (day, dataset_id)
  WHERE NOT of_usage
)
GROUP BY 1, 2, 3, 4, 5, tiers
