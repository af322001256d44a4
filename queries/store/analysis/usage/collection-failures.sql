SELECT view_name = 'JOBS' AS of_jobs, concat(
  'Collecting ', view_name, ' of ', source, ' is failing, ',
  coalesce('so it is stale since ' || strftime(succeeded_at, '%-d %b %Y, %H:%M UTC'), 'and has never finished'),
  '. ', split_part(summary, '. ', 1), if(contains(summary, '. '), '.', '')
) AS sentence
FROM collection_status
WHERE problem != 'NO_JOBS' AND view_name IN ('JOBS', 'TABLE_STORAGE', 'SCHEMATA_OPTIONS')
ORDER BY source, view_name
