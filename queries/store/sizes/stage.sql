-- Columns are in the order in which StorageWriter appends them.
CREATE OR REPLACE TEMP TABLE staged_tables (
  project VARCHAR, location VARCHAR, dataset VARCHAR, table_name VARCHAR, table_type VARCHAR,
  created_at TIMESTAMP, deleted BOOLEAN, total_rows BIGINT,
  active_logical BIGINT, long_term_logical BIGINT, active_physical BIGINT,
  long_term_physical BIGINT, time_travel BIGINT, fail_safe BIGINT
);
CREATE OR REPLACE TEMP TABLE staged_models (project VARCHAR, dataset VARCHAR, billing_model VARCHAR);
CREATE OR REPLACE TEMP TABLE snapshot (day DATE, taken_at TIMESTAMP, project VARCHAR, location VARCHAR, whole BOOLEAN);
