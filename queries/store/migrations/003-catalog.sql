-- What savings rules need beyond jobs and sizes. A name is project.dataset.table or project.dataset.
-- The first four tables hold only the newest of each name; an import may not know its location.
CREATE TABLE table_layouts (
  name VARCHAR NOT NULL,
  project VARCHAR NOT NULL,
  location VARCHAR,
  taken_at TIMESTAMP NOT NULL,
  column_names VARCHAR[] NOT NULL,
  column_types VARCHAR[] NOT NULL,
  partition_column VARCHAR,
  clustering VARCHAR[] NOT NULL
);

-- Here and in dataset_options, NULL means that the option is not set.
CREATE TABLE table_options (
  name VARCHAR NOT NULL,
  project VARCHAR NOT NULL,
  location VARCHAR,
  taken_at TIMESTAMP NOT NULL,
  expires_at TIMESTAMP,
  partition_expiration_days DOUBLE,
  require_partition_filter BOOLEAN NOT NULL
);

CREATE TABLE dataset_options (
  name VARCHAR NOT NULL,
  project VARCHAR NOT NULL,
  location VARCHAR,
  taken_at TIMESTAMP NOT NULL,
  time_travel_hours INTEGER NOT NULL,
  table_expiration_days DOUBLE,
  partition_expiration_days DOUBLE
);

CREATE TABLE partition_months (
  name VARCHAR NOT NULL,
  project VARCHAR NOT NULL,
  location VARCHAR,
  taken_at TIMESTAMP NOT NULL,
  month DATE NOT NULL,
  partitions BIGINT NOT NULL,
  active_logical BIGINT NOT NULL,
  long_term_logical BIGINT NOT NULL
);

-- When a project's rows in one of those tables were last replaced, so that an older import cannot
-- bring back what has been dropped.
CREATE TABLE catalog_reads (
  subject VARCHAR NOT NULL,
  project VARCHAR NOT NULL,
  location VARCHAR,
  taken_at TIMESTAMP NOT NULL
);

CREATE TABLE streamed_days (
  name VARCHAR NOT NULL,
  location VARCHAR NOT NULL,
  day DATE NOT NULL,
  api VARCHAR NOT NULL,
  row_count BIGINT NOT NULL,
  bytes BIGINT NOT NULL
);

-- The times for which streamed_days has all that was streamed. No location means every location.
CREATE TABLE streaming_spans (
  project VARCHAR NOT NULL,
  location VARCHAR,
  api VARCHAR NOT NULL,
  from_at TIMESTAMP NOT NULL,
  until_at TIMESTAMP NOT NULL
);

CREATE TABLE job_stages (
  project VARCHAR,
  job_id VARCHAR NOT NULL,
  id_hash BIGINT NOT NULL,
  -- When the job ended, or else a time after that. It decides how long the plan is kept.
  ended_by TIMESTAMP NOT NULL,
  position INTEGER NOT NULL,
  name VARCHAR NOT NULL,
  slot_ms BIGINT,
  records_read BIGINT,
  records_written BIGINT,
  shuffled_bytes BIGINT,
  spilled_bytes BIGINT,
  mean_worker_ms BIGINT,
  slowest_worker_ms BIGINT
);
