-- The hash of a job's code with its timestamps cut to the hour. NULL if it spells out none.
ALTER TABLE jobs ADD COLUMN hour_hash BIGINT;

-- The first day on which the change may have been made, which can be before anyone said so.
ALTER TABLE fixes ADD COLUMN earliest_on DATE;
UPDATE fixes SET earliest_on = fixed_on;
