-- Each dataset that is in its project's newest snapshot, with what its recent ones show.
WITH datasets AS MATERIALIZED (
  SELECT datasets.*, prices.* EXCLUDE (location)
  FROM stored_datasets AS datasets
  SEMI JOIN (SELECT project, location, max(day) AS day FROM storage_snapshots GROUP BY ALL) AS newest
    ON newest.project IS NOT DISTINCT FROM datasets.project AND newest.location = datasets.location AND day = newest_day
  LEFT JOIN storage_prices AS prices USING (location)
),
history AS MATERIALIZED (
  SELECT dataset_id, count(*) AS snapshots, min(day) AS first_day,
    -- The margin keeps rounding from turning equal costs into a loss.
    count_if(if(model_now = 'PHYSICAL', logical > physical * (1 + 1e-12), physical > logical * (1 + 1e-12))) AS losses,
    max(if(model != model_now, day, NULL)) AS other_model_on
  FROM (
    SELECT dataset_id, day, sizes.model, datasets.model AS model_now,
      rough_cost(active_logical, active_logical_price) + rough_cost(long_term_logical, long_term_logical_price) AS logical,
      rough_cost(active_physical + coalesce(fail_safe, 0), active_physical_price) + rough_cost(long_term_physical, long_term_physical_price) AS physical
    FROM dataset_sizes AS sizes JOIN datasets USING (dataset_id)
    WHERE day >= newest_day - CAST(:historyDays AS INTEGER) AND day >= (SELECT min(newest_day) FROM datasets) - CAST(:historyDays AS INTEGER)
  )
  GROUP BY dataset_id
),
switches AS (
  SELECT dataset_id, min(day) AS switched_on
  FROM dataset_sizes JOIN (FROM history WHERE other_model_on IS NOT NULL) USING (dataset_id)
  WHERE day > other_model_on
  GROUP BY dataset_id
)
SELECT project, dataset, datasets.location, sizes.* EXCLUDE (dataset_id, location), snapshots, first_day,
  CAST(coalesce(losses, 0) AS BIGINT) AS losses, switched_on
FROM datasets
JOIN dataset_sizes AS sizes ON sizes.dataset_id = datasets.dataset_id AND day = newest_day
JOIN history ON history.dataset_id = datasets.dataset_id
LEFT JOIN switches ON switches.dataset_id = datasets.dataset_id
ORDER BY project, dataset
