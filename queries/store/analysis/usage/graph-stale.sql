-- The quarter-hours whose arcs are out of date, and the rows of usage in and between them.
SELECT CAST(quarter AS BIGINT), count(*) FILTER (NOT stale), bool_or(stale)
FROM (
  SELECT quarter, true AS stale FROM derived.graph_stale
  UNION ALL
  SELECT quarter, false FROM derived.usage
  WHERE quarter BETWEEN (SELECT min(quarter) FROM derived.graph_stale) AND (SELECT max(quarter) FROM derived.graph_stale)
)
GROUP BY quarter
