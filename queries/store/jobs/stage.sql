-- The tables that JobStaging fills. JobColumn lists the columns, and seq is a job's position in its batch.
CREATE TEMP TABLE staged_jobs (seq BIGINT, <columns>);
CREATE TEMP TABLE left_out_in_doubt (seq BIGINT);
CREATE TEMP TABLE staged_shapes AS FROM query_shapes LIMIT 0;

-- A project or location that a job's own row did not name could be any.
CREATE TEMP MACRO may_be_same_place(a, b) AS
  (a.project = b.project OR NOT (a.project_named AND b.project_named))
  AND (a.location = b.location OR NOT (a.location_named AND b.location_named));
