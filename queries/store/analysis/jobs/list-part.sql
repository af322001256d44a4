SELECT <columns>, id_hash, <order> AS sort_key
FROM (
  SELECT *,
    CASE WHEN done THEN
      coalesce(bytes_billed, 0) * CAST(:perByte AS DOUBLE[])[billing_class]
        + coalesce(slot_ms, 0) * CAST(:perSlotMs AS DOUBLE[])[billing_class]
    END AS rough_cost
  FROM jobs
  WHERE <prefilter> AND NOT has_children AND <filter>
)
WHERE <show>
ORDER BY sort_key <direction> NULLS LAST, billed_at DESC, id_hash
LIMIT :needed
