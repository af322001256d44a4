-- NULL for a job. HOUR for a sum that BigQuery made, and DAY for one that retention made.
ALTER TABLE jobs ADD COLUMN summed_by VARCHAR;

-- The hours in which some of a project's jobs are held only in sums, when the last of those ended, and who ran them ('' if unknown).
CREATE TABLE summed_hours (
  project VARCHAR NOT NULL, location VARCHAR NOT NULL, hour TIMESTAMP NOT NULL, last_ended_at TIMESTAMP NOT NULL, users VARCHAR[] NOT NULL
);

-- The last attempt to fetch the SQL text of a project's jobs, and the creation times asked about so far.
CREATE TABLE text_sources (
  project VARCHAR NOT NULL,
  location VARCHAR NOT NULL,
  attempted_at TIMESTAMP NOT NULL,
  asked_from TIMESTAMP,
  asked_until TIMESTAMP,
  refused BOOLEAN NOT NULL,
  problem VARCHAR
);
