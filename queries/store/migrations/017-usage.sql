-- The times whose rows in the schema "derived" must be made again. StaleUsage.Cause names the causes.
CREATE TABLE stale_usage (from_at TIMESTAMP NOT NULL, until_at TIMESTAMP NOT NULL, cause VARCHAR NOT NULL);
-- One row while that schema exists: a hash of the settings that it was made under, and an id that changes with its rows.
CREATE TABLE usage_basis (basis VARCHAR NOT NULL, generation UUID NOT NULL);
