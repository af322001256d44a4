-- How many days back the dates in a job's text reach. NULL if it names none.
ALTER TABLE jobs ADD COLUMN reach_days INTEGER;
-- Whether its text has parameters, so that two runs of one text may ask different things.
ALTER TABLE jobs ADD COLUMN parameterized BOOLEAN;

-- Each finding that has been raised, with what the user made of it.
CREATE TABLE findings (
  id VARCHAR NOT NULL,
  -- As JSON: its title, what it promised at list price, and the queries or tables to measure.
  promise VARCHAR NOT NULL,
  -- These three are the times of the newest data, not of the clock.
  promised_at TIMESTAMP NOT NULL,
  first_found_at TIMESTAMP NOT NULL,
  last_found_at TIMESTAMP NOT NULL,
  mark VARCHAR,
  marked_at TIMESTAMP,
  snoozed_until TIMESTAMP,
  reason VARCHAR,
  reopened_at TIMESTAMP
);

-- Savings are measured from the jobs and sizes on either side of fixed_on, so none is stored.
CREATE TABLE fixes (
  finding_id VARCHAR NOT NULL,
  promise VARCHAR NOT NULL,
  fixed_on DATE NOT NULL,
  noticed BOOLEAN NOT NULL,
  undone_on DATE
);
