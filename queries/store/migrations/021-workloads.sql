-- The target that dbt's comment names, such as prod or ci.
ALTER TABLE jobs ADD COLUMN dbt_target VARCHAR;

-- Only where retention has removed the scripts and labels that these came from. See jobs/workload-context.sql.
ALTER TABLE jobs ADD COLUMN kept_dashboard VARCHAR;
ALTER TABLE jobs ADD COLUMN kept_table VARCHAR;
ALTER TABLE jobs ADD COLUMN kept_fingerprint BIGINT;
ALTER TABLE jobs ADD COLUMN kept_environment VARCHAR;
ALTER TABLE jobs ADD COLUMN kept_runs BIGINT;

-- One row for each of Looker's queries, by the slug in its job's label. The workload is a dashboard's or a Look's key.
CREATE TABLE looker_history (slug VARCHAR NOT NULL, workload VARCHAR, person VARCHAR);
