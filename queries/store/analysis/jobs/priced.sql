-- Some jobs, each with its kind and its share of the capacity bill. A script whose statements count instead has neither.
WITH found AS MATERIALIZED (SELECT *, <job> AS job FROM (<found>))
SELECT kind, charge + carried AS charge, <columns>
FROM found AS jobs
LEFT JOIN (
  SELECT job, billed_at, location, project AS its_project, kind, charge, carried FROM derived.usage WHERE billed_at IN (SELECT billed_at FROM found)
) AS usage ON usage.job = jobs.job AND usage.billed_at = jobs.billed_at AND usage.location = jobs.location AND its_project IS NOT DISTINCT FROM project
