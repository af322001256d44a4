CREATE OR REPLACE TEMP TABLE streamed_tables AS SELECT DISTINCT name FROM streamed_days WHERE day >= DATE '<monthStart>';

-- What rules pick their candidates from. Costs here are rough, and is_base is StoredTable.isBaseTable.
CREATE OR REPLACE TEMP VIEW review_tables AS
SELECT *,
  if(is_copy, NULL, rough_cost(active_logical, active_logical_price) + rough_cost(long_term_logical, long_term_logical_price)) AS logical_cost,
  if(is_copy, NULL, rough_cost(active_physical + coalesce(fail_safe, 0), active_physical_price) + rough_cost(long_term_physical, long_term_physical_price)) AS physical_cost,
  CASE model WHEN 'LOGICAL' THEN logical_cost WHEN 'PHYSICAL' THEN physical_cost END AS cost,
  NOT deleted AND coalesce(table_type, 'BASE TABLE') = 'BASE TABLE'
    AND NOT (starts_with(dataset, '_') AND regexp_full_match(dataset, '_script[0-9a-f]+|_SESSION|_[0-9a-f]{4,}') AND NOT regexp_full_match(dataset, '_[a-f]+')) AS is_base,
  least(created_on, first_day) AS known_since,
  regexp_matches(table_name, '.(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$') AS is_shard,
  -- What its name says that it is for.
  CASE
    WHEN regexp_matches(dataset, '(?i)(^|_)(tmp|temp|scratch|staging|stage|stg|sandbox)\d*(_|$)') THEN 'SCRATCH'
    WHEN regexp_matches(table_name, '(?i)(^|_)(backup|bak|bkp|bck|old|copy|tmp|temp|scratch|delete_?me)\d*(_|$)') THEN 'COPY'
    WHEN is_shard THEN 'SHARD'
    ELSE 'ORDINARY'
  END AS purpose
FROM latest_tables
JOIN (SELECT dataset_id, project, dataset, concat(project || '.', dataset) AS dataset_name, model FROM stored_datasets) USING (dataset_id)
LEFT JOIN storage_prices USING (location);

-- For up to 90 days: data at the long-term price has not changed for that long.
CREATE OR REPLACE TEMP MACRO older_than(stored, days) AS
  stored.known_since <= stored.day - CAST(days AS INTEGER) OR coalesce(stored.long_term_logical, 0) > 0;
CREATE OR REPLACE TEMP MACRO resized_within(stored, days) AS coalesce(stored.resized_on > stored.day - CAST(days AS INTEGER), false);
