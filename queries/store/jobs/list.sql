SELECT <columns>
FROM (
  SELECT *,
    CASE WHEN done THEN
      coalesce(bytes_billed, 0) * CAST(:perByte AS DOUBLE[])[billing_class]
        + coalesce(slot_ms, 0) * CAST(:perSlotMs AS DOUBLE[])[billing_class]
    END AS rough_cost
  -- Two scans, because DuckDB reads every column of every row for an OR.
  FROM (FROM jobs WHERE <floor> UNION ALL FROM jobs WHERE <otherFloor> AND (<floor>) IS NOT TRUE) AS jobs
  WHERE NOT has_children AND <filter>
)
WHERE <show>
ORDER BY <order> NULLS LAST, billed_at DESC, id_hash
LIMIT :rows OFFSET :skipped
