-- Google's own figures, in the invoice's currency. Credits are negative. Days are Pacific.
CREATE TABLE invoice_lines (
  account VARCHAR,
  invoice_month VARCHAR NOT NULL,
  day DATE NOT NULL,
  service VARCHAR NOT NULL,
  sku VARCHAR NOT NULL,
  project VARCHAR,
  location VARCHAR,
  cost_type VARCHAR NOT NULL,
  currency VARCHAR NOT NULL,
  cost DECIMAL(28, 9) NOT NULL,
  cost_at_list DECIMAL(28, 9),
  free_tier_credits DECIMAL(28, 9) NOT NULL,
  discount_credits DECIMAL(28, 9) NOT NULL,
  other_credits DECIMAL(28, 9) NOT NULL,
  per_usd DECIMAL(28, 9),
  usage_amount DOUBLE,
  usage_unit VARCHAR,
  exported_at TIMESTAMP
);

-- The bytes that the detailed export charges a job for, whether or not we have the job yet.
CREATE TABLE invoice_jobs (
  project VARCHAR NOT NULL,
  location VARCHAR,
  job_id VARCHAR NOT NULL,
  id_hash BIGINT NOT NULL,
  day DATE NOT NULL,
  bytes BIGINT NOT NULL
);

-- The jobs whose bytes billed came from there, and so follow it when it changes.
CREATE TABLE invoiced_bytes (
  project VARCHAR NOT NULL,
  location VARCHAR NOT NULL,
  job_id VARCHAR NOT NULL,
  bytes BIGINT NOT NULL
);

-- In MiB-seconds. Days are Pacific.
CREATE TABLE storage_usage (
  day DATE NOT NULL,
  project VARCHAR NOT NULL,
  location VARCHAR NOT NULL,
  dataset VARCHAR NOT NULL,
  active_logical BIGINT NOT NULL,
  long_term_logical BIGINT NOT NULL,
  active_physical BIGINT NOT NULL,
  long_term_physical BIGINT NOT NULL,
  read_at TIMESTAMP NOT NULL
);
