-- Columns are in the order in which StorageWriter appends them. A part is one snapshot's rows; they take turns, from 1.
CREATE TEMP TABLE staged_parts (part INTEGER, turn INTEGER, day DATE, taken_at TIMESTAMP, project VARCHAR, location VARCHAR, whole BOOLEAN);
CREATE TEMP TABLE staged_tables (
  part INTEGER, project VARCHAR, location VARCHAR, dataset VARCHAR, table_name VARCHAR, table_type VARCHAR,
  created_at TIMESTAMP, deleted BOOLEAN, total_rows BIGINT,
  active_logical BIGINT, long_term_logical BIGINT, active_physical BIGINT,
  long_term_physical BIGINT, time_travel BIGINT, fail_safe BIGINT
);
CREATE TEMP TABLE staged_models (part INTEGER, project VARCHAR, dataset VARCHAR, billing_model VARCHAR);

-- What derive.sql must bring up to date.
CREATE TEMP TABLE changed_sizes (day DATE, dataset_id INTEGER);
CREATE TEMP TABLE changed_projects (project VARCHAR);
CREATE TEMP TABLE changed_models (day DATE, dataset_id INTEGER);
