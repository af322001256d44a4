SELECT concat(
  'Collecting ', view_name, ' of ', source, ' is failing, ',
  coalesce('so it is stale since ' || strftime(succeeded_at, '%-d %b %Y, %H:%M UTC'), 'and has never finished'),
  '. ', split_part(summary, '. ', 1), if(contains(summary, '. '), '.', '')
)
FROM collection_status
WHERE problem != 'NO_JOBS' AND list_contains(string_split(:views, ' '), view_name)
ORDER BY source, view_name
