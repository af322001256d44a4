-- A hash of what the rules read besides jobs and their cost, without what each collection adds after a time.
WITH bounds AS (SELECT CAST(:settled AS TIMESTAMP) AS settled, settled - INTERVAL 25 DAY AS recent)
SELECT md5(concat_ws(' ',
  (SELECT max(value) FROM properties WHERE name = 'sizes-version'),
  (SELECT sum(hash(name, taken_at)) FROM table_layouts),
  (SELECT sum(hash(name, taken_at)) FROM table_options),
  (SELECT sum(hash(name, taken_at)) FROM dataset_options),
  (SELECT sum(hash(project, taken_at)) FROM partition_months),
  (SELECT sum(hash(workload, source, name, owner)) FROM workload_descriptions),
  (SELECT sum(hash(name, day, api, row_count)) FROM streamed_days, bounds WHERE day < settled),
  (SELECT sum(id_hash) FROM job_stages, bounds WHERE ended_by >= recent AND ended_by < settled),
  (SELECT sum(hash(reach, project, location, from_at, least(until_at, settled))) FROM spans, bounds WHERE from_at < settled),
  (SELECT sum(hash(kind, project, location, from_at, least(until_at, settled))) FROM capacity_spans, bounds WHERE from_at < settled)
))
