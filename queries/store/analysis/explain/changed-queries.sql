-- For each of some workloads, the sums of the queries whose cost changed most.
WITH runs AS MATERIALIZED (
  SELECT workload, fingerprint, <is_later> AS later, kind, jobs, bytes, slot_ms, charge, cost FROM <usage> WHERE environment = 'production' AND fingerprint != 0
),
changed AS (
  SELECT workload, fingerprint FROM runs GROUP BY workload, fingerprint
  QUALIFY row_number() OVER (PARTITION BY workload ORDER BY abs(sum(if(later, cost, -cost))) DESC NULLS LAST, fingerprint) <= <rows>
)
SELECT workload, fingerprint, later, CAST(kind AS BIGINT), <sums>
FROM runs SEMI JOIN changed USING (workload, fingerprint)
GROUP BY ALL ORDER BY ALL
