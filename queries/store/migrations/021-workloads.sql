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

-- As jobs/link.sql now does, a dbt job without text takes its model from the runs of its query that have one.
UPDATE jobs SET origin = model
FROM (
  SELECT fingerprint, min(origin) AS model FROM jobs WHERE tool = 'dbt' AND text_id IS NOT NULL GROUP BY fingerprint HAVING min(origin) = max(origin)
) AS named
WHERE jobs.tool = 'dbt' AND jobs.origin IS NULL AND jobs.text_id IS NULL AND jobs.fingerprint = named.fingerprint;
