-- For each of some workloads, the sums of the production queries whose cost changed most.
WITH lines AS MATERIALIZED (
  SELECT *, day >= <first_later> AS later FROM cause_lines WHERE <workloads> AND <compared> AND in_production AND own_fingerprint != 0
),
changed AS (
  SELECT own_workload, own_fingerprint FROM lines GROUP BY own_workload, own_fingerprint
  QUALIFY row_number() OVER (PARTITION BY own_workload ORDER BY abs(sum(if(later, cost, -cost))) DESC, own_fingerprint) <= <rows>
)
SELECT own_workload, own_fingerprint, later, CAST(kind AS BIGINT), <sums>
FROM lines SEMI JOIN changed USING (own_workload, own_fingerprint)
GROUP BY ALL ORDER BY ALL
