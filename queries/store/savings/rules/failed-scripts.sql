-- The statements that ran, and were billed, in scripts that then failed or were cancelled.
SELECT child.fingerprint, child.billing_class, (:endUs - 1 - epoch_us(child.billed_at)) // 86400000000 AS days_ago,
  sum(child.job_count)::BIGINT AS jobs, coalesce(sum(child.bytes_billed), 0)::BIGINT AS bytes_billed, coalesce(sum(child.slot_ms), 0)::BIGINT AS slot_ms
FROM jobs AS child
SEMI JOIN (FROM jobs WHERE billed_at >= :start AND has_children AND error_reason IS NOT NULL) AS script
  ON script.job_id = child.parent_job_id AND script.project IS NOT DISTINCT FROM child.project
WHERE child.billed_at >= :start AND child.done AND NOT child.has_children AND child.error_reason IS NULL AND child.fingerprint IS NOT NULL
GROUP BY ALL
