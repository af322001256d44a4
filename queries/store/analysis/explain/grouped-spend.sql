-- Some of the groups, numbered from 0. Rough figures rank them all; only those picked are summed by period and kind of job.
WITH measured AS MATERIALIZED (FROM (<measures>) WHERE <found>),
ranked AS MATERIALIZED (
  SELECT <values>, row_number() OVER (ORDER BY place <direction> NULLS LAST, cost DESC NULLS LAST, <values>) - 1 AS position
  FROM (
    SELECT *, <place> AS place FROM measured
    ORDER BY place <direction> NULLS LAST, cost DESC NULLS LAST, <values> LIMIT <limit> OFFSET <skipped>
  )
),
sums AS (
  SELECT position, is_later, compared, kind, <sums> FROM (<rows>) AS chosen JOIN ranked ON <same_values> GROUP BY ALL
)
SELECT keyed.* EXCLUDE (position), is_later, compared, CAST(kind AS BIGINT), jobs, bytes, slot_ms, charge,
  (SELECT count(*) FROM measured) AS group_count, position
FROM (SELECT <keys>, position FROM ranked) AS keyed JOIN sums USING (position)
