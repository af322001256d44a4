-- The time of the last query whose tables are unknown, and the extract and copy jobs.
SELECT max(billed_at) FILTER (reads_unknown) AS last_unknown, coalesce(sum(jobs) FILTER (copies), 0)::BIGINT AS extracts,
  list(DISTINCT coalesce(project, '')) FILTER (copies) AS extracting_projects
FROM <jobs>
