SELECT job_row
FROM (
  SELECT rowid AS job_row, *,
    CASE WHEN done THEN
      coalesce(bytes_billed, 0) * CAST(:perByte AS DOUBLE[])[billing_class]
        + coalesce(slot_ms, 0) * CAST(:perSlotMs AS DOUBLE[])[billing_class]
    END AS rough_cost
  FROM jobs
  WHERE NOT has_children AND <filter>
)
WHERE <show>
ORDER BY <order> NULLS LAST, job_row DESC
LIMIT :rows OFFSET :skipped
