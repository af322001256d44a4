-- Sizes were a row for each table and day. Now a table gets a row only when it changes.

CREATE TABLE stored_datasets (
  dataset_id INTEGER NOT NULL,
  project VARCHAR,
  dataset VARCHAR NOT NULL,
  -- These three are of its newest sizes. The location holds for all its history, since an earlier one was a guess.
  newest_day DATE,
  location VARCHAR,
  model VARCHAR
);

CREATE TABLE stored_tables (
  table_id INTEGER NOT NULL,
  dataset_id INTEGER NOT NULL,
  table_name VARCHAR NOT NULL,
  -- It was imported without its project, and is not counted beside its copy that has one.
  superseded BOOLEAN NOT NULL
);

-- A table as it was in each snapshot of its project and location from first_day to last_day.
CREATE TABLE table_sizes (
  table_id INTEGER NOT NULL,
  dataset_id INTEGER NOT NULL,
  project VARCHAR,
  location VARCHAR NOT NULL,
  first_day DATE NOT NULL,
  -- Later than first_day if the row has been thinned: until this day the table was there, with other sizes.
  sized_from DATE NOT NULL,
  last_day DATE NOT NULL,
  table_type VARCHAR,
  created_at TIMESTAMP,
  deleted BOOLEAN NOT NULL,
  total_rows BIGINT,
  active_logical BIGINT,
  long_term_logical BIGINT,
  active_physical BIGINT,
  long_term_physical BIGINT,
  time_travel BIGINT,
  fail_safe BIGINT
);

-- The rest is kept up to date by sizes/derive.sql, which describes it.
CREATE TABLE dataset_sizes (
  day DATE NOT NULL, dataset_id INTEGER NOT NULL, location VARCHAR NOT NULL, model VARCHAR, tables INTEGER NOT NULL, copies INTEGER NOT NULL,
  active_logical BIGINT, long_term_logical BIGINT, active_physical BIGINT, long_term_physical BIGINT, time_travel BIGINT, fail_safe BIGINT,
  copy_active_logical BIGINT, copy_long_term_logical BIGINT, copy_active_physical BIGINT, copy_long_term_physical BIGINT,
  copy_time_travel BIGINT, copy_fail_safe BIGINT
);

CREATE TABLE latest_tables (
  name VARCHAR NOT NULL, dataset_id INTEGER NOT NULL, table_name VARCHAR NOT NULL, location VARCHAR NOT NULL, day DATE NOT NULL,
  table_type VARCHAR, deleted BOOLEAN NOT NULL, is_copy BOOLEAN NOT NULL,
  active_logical BIGINT, long_term_logical BIGINT, active_physical BIGINT, long_term_physical BIGINT, time_travel BIGINT, fail_safe BIGINT,
  created_on DATE, first_day DATE NOT NULL, resized_on DATE, days_to_grow BIGINT, least_time_travel BIGINT
);

CREATE TABLE storage_records (day DATE NOT NULL, project VARCHAR, location VARCHAR NOT NULL, kind VARCHAR NOT NULL);

-- A dropped table has no logical cost, but its physical bytes are billed until they age out.
CREATE VIEW billable_sizes AS
SELECT * REPLACE (if(deleted, 0, active_logical) AS active_logical, if(deleted, 0, long_term_logical) AS long_term_logical),
  coalesce(table_type IN ('CLONE', 'SNAPSHOT'), false) AS is_copy
FROM table_sizes
WHERE table_type IS DISTINCT FROM 'EXTERNAL' AND table_id NOT IN (SELECT table_id FROM stored_tables WHERE superseded);

-- A sum with an unknown part is unknown.
CREATE MACRO known_sum(bytes) AS if(count(bytes) = count(*), sum(bytes)::BIGINT, NULL);

INSERT INTO stored_datasets (dataset_id, project, dataset)
SELECT row_number() OVER (ORDER BY project, dataset), * FROM (SELECT DISTINCT project, dataset FROM table_storage);

INSERT INTO stored_tables
SELECT row_number() OVER (ORDER BY dataset_id, table_name), dataset_id, table_name, false
FROM (SELECT DISTINCT project, dataset, table_name FROM table_storage) AS named
JOIN stored_datasets AS datasets ON datasets.project IS NOT DISTINCT FROM named.project AND datasets.dataset = named.dataset;

INSERT INTO table_sizes BY NAME
WITH snapshots AS (
  SELECT day, project, location, row_number() OVER (PARTITION BY project, location ORDER BY day) AS number FROM storage_snapshots
),
days AS (
  SELECT table_id, dataset_id, old.* EXCLUDE (dataset, table_name),
    -- The same for as long as one snapshot after another has the same row.
    number - dense_rank() OVER (
      PARTITION BY table_id, old.location, table_type, created_at, deleted, total_rows,
        active_logical, long_term_logical, active_physical, long_term_physical, time_travel, fail_safe
      ORDER BY number
    ) AS run
  FROM table_storage AS old
  JOIN snapshots ON snapshots.day = old.day AND snapshots.project IS NOT DISTINCT FROM old.project AND snapshots.location = old.location
  JOIN (FROM stored_tables JOIN stored_datasets USING (dataset_id)) AS named
    ON named.project IS NOT DISTINCT FROM old.project AND named.dataset = old.dataset AND named.table_name = old.table_name
)
SELECT * EXCLUDE (run), first_day AS sized_from
FROM (SELECT * EXCLUDE (day), min(day) AS first_day, max(day) AS last_day FROM days GROUP BY ALL)
ORDER BY last_day, table_id;

CREATE TEMP TABLE changed_sizes AS
SELECT DISTINCT day, dataset_id
FROM table_storage AS old
JOIN stored_datasets AS datasets ON datasets.project IS NOT DISTINCT FROM old.project AND datasets.dataset = old.dataset;
CREATE TEMP TABLE changed_projects AS SELECT DISTINCT project FROM storage_snapshots;
CREATE TEMP TABLE changed_models (day DATE, dataset_id INTEGER);

DROP TABLE table_storage;

INSERT INTO storage_records
SELECT day, project, location, 'SNAPSHOT' FROM storage_snapshots
UNION ALL
SELECT day, project, location, if(min(read_at) >= day + INTERVAL 104 HOUR, 'USAGE', 'EARLY_USAGE') FROM storage_usage GROUP BY day, project, location;

-- Changes with every write of sizes, models or usage, so that what is worked out from them outlasts new jobs.
INSERT INTO properties VALUES ('sizes-version', uuid());
