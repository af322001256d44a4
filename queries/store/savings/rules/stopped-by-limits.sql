-- The projects in which a custom quota or maximum_bytes_billed has ever stopped a job, or lately may
-- have. Google's own quotas also give the reason quotaExceeded, so only the message tells them apart.
SELECT project, bool_or(custom) IS TRUE AS custom
FROM (
  SELECT project, billed_at, error_reason != 'quotaExceeded' OR error_message ILIKE '%custom quota exceeded%' AS custom
  FROM jobs
  WHERE error_reason IN ('quotaExceeded', 'usageQuotaExceeded', 'bytesBilledLimitExceeded') AND project IS NOT NULL
    -- Querytab caps its own queries, which says nothing of anyone else's.
    AND (error_reason != 'bytesBilledLimitExceeded' OR map_contains(labels, :ownLabel) IS NOT TRUE)
)
WHERE custom OR (custom IS NULL AND billed_at >= :start)
GROUP BY project
