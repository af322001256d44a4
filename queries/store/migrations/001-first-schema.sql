-- Facts only: no money is stored. Times are UTC. NULL means that the source did not say.

-- No key or index: either would multiply the file's size and the time to write to it.
CREATE TABLE jobs (
  project VARCHAR,
  location VARCHAR NOT NULL,
  -- Whether the job's own row named them. If not, a later source may correct them.
  project_named BOOLEAN NOT NULL,
  location_named BOOLEAN NOT NULL,
  -- Nor did the user name it: it is our guess.
  location_assumed BOOLEAN NOT NULL,
  job_id VARCHAR NOT NULL,
  -- Scanning this finds a job many times faster than scanning the id does.
  id_hash BIGINT NOT NULL,
  parent_job_id VARCHAR,
  parent_known BOOLEAN NOT NULL,
  -- A script whose statements are stored; it then adds neither cost nor count.
  has_children BOOLEAN NOT NULL,
  -- A row may stand for many jobs, so counts sum this and never count rows.
  job_count BIGINT NOT NULL,
  done BOOLEAN NOT NULL,
  created_at TIMESTAMP,
  started_at TIMESTAMP,
  ended_at TIMESTAMP,
  -- The end time, or the nearest to it that we have. It decides the job's day.
  billed_at TIMESTAMP NOT NULL,
  user_email VARCHAR,
  job_type VARCHAR,
  statement_type VARCHAR,
  cache_hit BOOLEAN,
  bytes_billed BIGINT,
  bytes_processed BIGINT,
  slot_ms BIGINT,
  reservation VARCHAR,
  edition VARCHAR,
  error_reason VARCHAR,
  error_message VARCHAR,
  billing_class INTEGER NOT NULL,
  -- With those inherited from the parent script.
  labels MAP(VARCHAR, VARCHAR),
  tables_read VARCHAR[],
  -- Only a table that the user chose, not the anonymous one behind each SELECT.
  destination VARCHAR,
  google_hash VARCHAR,
  fingerprint BIGINT,
  exact_hash BIGINT,
  code_hash BIGINT,
  text_id BIGINT,
  tool VARCHAR,
  origin VARCHAR,
  scheduler VARCHAR
);

-- Each combination of the facts that decide a job's rate, so that it is priced once, not per job.
CREATE TABLE billing_classes (
  billing_class INTEGER NOT NULL,
  location VARCHAR NOT NULL,
  job_type VARCHAR,
  statement_type VARCHAR,
  reservation VARCHAR,
  edition VARCHAR,
  error_reason VARCHAR,
  cache_hit BOOLEAN,
  any_bytes BOOLEAN,
  any_slots BOOLEAN
);

CREATE TABLE query_texts (text_id BIGINT NOT NULL, fingerprint BIGINT NOT NULL, text VARCHAR NOT NULL);

CREATE TABLE query_shapes (
  fingerprint BIGINT NOT NULL,
  name VARCHAR NOT NULL,
  sample_text_id BIGINT NOT NULL,
  cache_blocker VARCHAR,
  cache_culprit VARCHAR
);

CREATE TABLE spans (
  reach VARCHAR NOT NULL,
  project VARCHAR,
  location VARCHAR NOT NULL,
  from_at TIMESTAMP NOT NULL,
  until_at TIMESTAMP NOT NULL
);

CREATE TABLE storage_snapshots (
  day DATE NOT NULL,
  taken_at TIMESTAMP NOT NULL,
  project VARCHAR,
  location VARCHAR NOT NULL
);

CREATE TABLE table_storage (
  day DATE NOT NULL,
  project VARCHAR,
  location VARCHAR NOT NULL,
  dataset VARCHAR NOT NULL,
  table_name VARCHAR NOT NULL,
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

CREATE TABLE dataset_models (
  day DATE NOT NULL,
  project VARCHAR,
  dataset VARCHAR NOT NULL,
  billing_model VARCHAR NOT NULL
);

-- The last attempt at each view of each source.
CREATE TABLE collection_status (
  source VARCHAR NOT NULL,
  view_name VARCHAR NOT NULL,
  attempted_at TIMESTAMP NOT NULL,
  succeeded_at TIMESTAMP,
  problem VARCHAR,
  summary VARCHAR,
  detail VARCHAR,
  fix VARCHAR
);

CREATE TABLE properties (name VARCHAR NOT NULL, value VARCHAR NOT NULL);
