SELECT count(workload) FILTER (side = 'UPSTREAM') AS feeders, count(workload) FILTER (side = 'DOWNSTREAM') AS readers,
  count(DISTINCT id) FILTER (workload IS NOT NULL) AS workloads, count(DISTINCT id) FILTER (workload IS NULL) AS tables,
  read_family(<table>) AS family
FROM members
